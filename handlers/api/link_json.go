package api

import (
	"time"

	"linkledger/domain"
)

type linkJSON struct {
	Code      domain.Code         `json:"code"`
	ShortURL  string              `json:"shortUrl"`
	URL       *domain.Destination `json:"url"`
	Status    domain.Status       `json:"status"`
	Owner     domain.AccountID    `json:"owner"`
	Title     domain.Title        `json:"title"`
	Tags      []domain.Tag        `json:"tags"`
	Permanent bool                `json:"permanent"`
	CreatedAt time.Time           `json:"createdAt"`
	ExpiresAt *time.Time          `json:"expiresAt"`
	Revision  domain.Revision     `json:"revision"`
	Blocks    []blockJSON         `json:"blocks"`
	// Disabled and DeletedAt are facts that the status may hide.
	Disabled       bool       `json:"disabled"`
	DeletedAt      *time.Time `json:"deletedAt"`
	ImportedClicks int64      `json:"importedClicks"`
	// Clicks is given only in lists.
	Clicks *int64 `json:"clicks,omitempty"`
}

type blockJSON struct {
	ID        domain.BlockID     `json:"id"`
	Source    domain.BlockSource `json:"source"`
	Ground    domain.Ground      `json:"ground"`
	Reason    domain.Reason      `json:"reason"`
	At        time.Time          `json:"at"`
	Automatic bool               `json:"automatic"`
	Evidence  domain.Evidence    `json:"evidence,omitempty"`
}

// linkAsOf shows a link with the status that it has at a time.
func (s *server) linkAsOf(link domain.Link, at time.Time) linkJSON {
	blocks := make([]blockJSON, len(link.Blocks))
	for i, block := range link.Blocks {
		blocks[i] = blockJSON{
			ID: block.ID, Source: block.Source, Ground: block.Ground, Reason: block.Reason, At: block.At,
			Automatic: block.Automatic, Evidence: block.Evidence,
		}
	}
	return linkJSON{
		Code:           link.Code,
		ShortURL:       s.BaseURL + "/" + string(link.Code),
		URL:            orNull(link.URL),
		Status:         link.Status(at),
		Owner:          link.Owner,
		Title:          link.Title,
		Tags:           append([]domain.Tag{}, link.Tags...),
		Permanent:      link.Permanent,
		CreatedAt:      link.CreatedAt,
		ExpiresAt:      orNull(link.ExpiresAt),
		Revision:       link.Revision,
		Blocks:         blocks,
		Disabled:       link.Disabled,
		DeletedAt:      orNull(link.DeletedAt),
		ImportedClicks: link.ImportedClicks,
	}
}

func (s *server) linkResponse(status int, link domain.Link) response {
	return response{status: status, body: s.linkAsOf(link, time.Now()), etag: etagOf(link.Revision)}
}
