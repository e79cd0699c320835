package queries

import (
	"context"
	"fmt"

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

// PrintableURL gives the short URL of a link that the caller may read, for a QR code. Unlike ShortURL it is never
// empty, since nobody would see that before the code was printed.
func (s *Service) PrintableURL(ctx context.Context, caller domain.Caller, code domain.Code) (string, error) {
	if _, _, err := s.readLink(ctx, caller, code); err != nil {
		return "", err
	}
	shortURL := s.ShortURL(code)
	if shortURL == "" {
		return "", fmt.Errorf("%w: the short domain of %s cannot be found", eventstore.ErrUnavailable, code)
	}
	return shortURL, nil
}

// ShortLabel gives a link's short URL as people write it, with no scheme and no escapes.
func (s *Service) ShortLabel(code domain.Code) string {
	return s.config.ShortDomains.Knowing(code.ShortDomain()).Label(code)
}
