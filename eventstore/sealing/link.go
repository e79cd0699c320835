package sealing

import (
	"encoding/json"
	"fmt"

	"linkledger/domain"
)

// A storedLink is a link's state in a read model. Sealed, if set, has its privateParts.
type storedLink struct {
	domain.Link
	Sealed string `json:"sealed,omitempty"`
}

// privateParts are the private values that a link's state holds.
type privateParts struct {
	URL         domain.Destination `json:"url,omitempty"`
	FallbackURL domain.Destination `json:"fallbackUrl,omitempty"`
	Targets     []domain.Target    `json:"targets,omitempty"`
	Title       domain.Title       `json:"title,omitempty"`
	ExternalID  domain.ExternalID  `json:"externalId,omitempty"`
}

// swap exchanges the parts with those of a link.
func (p *privateParts) swap(link *domain.Link) {
	p.URL, link.URL = link.URL, p.URL
	p.FallbackURL, link.FallbackURL = link.FallbackURL, p.FallbackURL
	p.Targets, link.Targets = link.Targets, p.Targets
	p.Title, link.Title = link.Title, p.Title
	p.ExternalID, link.ExternalID = link.ExternalID, p.ExternalID
}

func placeOfLink(link domain.Link) []byte {
	return fmt.Appendf(nil, "link %d %s", link.Revision, link.Code)
}

// MarshalLink gives a link's state as JSON, with its private parts sealed.
func (s *Sealer) MarshalLink(link domain.Link) ([]byte, error) {
	if s == nil {
		return json.Marshal(link)
	}
	var parts privateParts
	parts.swap(&link)
	plain, err := json.Marshal(parts)
	if err != nil {
		return nil, err
	}
	sealed := s.appendSealed(nil, plain, placeOfLink(link))
	return json.Marshal(storedLink{Link: link, Sealed: string(sealed)})
}

// UnmarshalLink reads what MarshalLink wrote, sealed or not. It never gives a link without its private parts.
func (s *Sealer) UnmarshalLink(text []byte) (domain.Link, error) {
	var stored storedLink
	if err := json.Unmarshal(text, &stored); err != nil || stored.Sealed == "" {
		return stored.Link, err
	}
	plain, err := s.open([]byte(stored.Sealed), placeOfLink(stored.Link))
	if err != nil {
		return domain.Link{}, err
	}
	var parts privateParts
	if err := json.Unmarshal(plain, &parts); err != nil {
		return domain.Link{}, err
	}
	parts.swap(&stored.Link)
	return stored.Link, nil
}
