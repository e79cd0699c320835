package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ResolveShortURL gives the code that a person means by a code or by one of our short URLs. requestHost is the Host
// by which they reached us. It tells no more than a visit would, so anyone may ask.
func (s *Service) ResolveShortURL(ctx context.Context, text, requestHost string) (domain.Code, error) {
	ours, err := s.config.ShortDomains.Latest(ctx)
	if err != nil {
		return "", err
	}
	sought, err := ours.Read(text, requestHost)
	if err != nil {
		return "", err
	}
	return eventstore.FindSought(ctx, s.config.Log, sought)
}

// ShortURL gives a link's short URL. It is empty if the link's short domain cannot be found.
func (s *Service) ShortURL(code domain.Code) string {
	return s.config.ShortDomains.Knowing(code.ShortDomain()).Of(code)
}

// ShortLabel gives a link's short URL as people write it, with no scheme and no escapes.
func (s *Service) ShortLabel(code domain.Code) string {
	return s.config.ShortDomains.Knowing(code.ShortDomain()).Label(code)
}
