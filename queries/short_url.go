package queries

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ResolveShortURL gives the code that a person means by a code or by one of our short URLs. requestHost is the Host
// by which they reached us. It does not say whether the link exists, so anyone may ask.
func (s *Service) ResolveShortURL(text, requestHost string) (domain.Code, error) {
	return s.config.ShortURLs.Read(text, requestHost)
}

// A Visit is what any visitor learns of a link.
type Visit struct {
	Status    domain.Status
	Permanent bool
	// URL is empty unless the link is active.
	URL domain.Destination
}

// Visit says how a visit would be answered, for checking an import. It reads the log, since this process may not be
// one that redirects, and counts no click.
func (s *Service) Visit(ctx context.Context, code domain.Code) (Visit, error) {
	link, err := eventstore.LoadLink(ctx, s.config.Log, code)
	if err != nil {
		return Visit{}, err
	}
	if !link.Exists() {
		return Visit{}, domain.ErrLinkNotFound
	}
	visit := Visit{Status: link.Status(time.Now()), Permanent: link.Permanent}
	if visit.Status == domain.StatusActive {
		visit.URL = link.URL
	}
	return visit, nil
}
