package wire

import (
	"time"

	"linkledger/domain"
)

// StartSweep is the body of POST /sweeps. The answer is a Sweep or, for a dry run, a SweepPreview.
type StartSweep struct {
	Domain  string `json:"domain"`
	Account string `json:"account"`
	Reason  string `json:"reason"`
	Ground  string `json:"ground"`
	Note    string `json:"note"`
	DryRun  bool   `json:"dryRun"`
	// MaxLinks is the count of a dry run. The sweep is refused if it would now block more. Nil is any number.
	MaxLinks *int `json:"maxLinks,omitempty"`
	// From and To bound when the links of the account "anonymous" were made.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// A Sweep blocks every link of a domain or an account.
type Sweep struct {
	ID domain.SweepID `json:"id"`
	domain.SweepTarget
	Status    domain.SweepStatus `json:"status"`
	Links     int                `json:"links"`
	Reason    domain.Reason      `json:"reason"`
	Ground    domain.Ground      `json:"ground"`
	By        domain.AccountID   `json:"by"`
	CreatedAt time.Time          `json:"createdAt"`
	// StillBlocked counts the links that a partly undone sweep still blocks.
	StillBlocked int `json:"stillBlocked,omitempty"`
}

// NewSweep shows a sweep.
func NewSweep(sweep domain.Sweep) Sweep {
	return Sweep{
		ID:           sweep.SweepID,
		SweepTarget:  sweep.SweepTarget,
		Status:       sweep.Status,
		Links:        sweep.Links,
		Reason:       sweep.Reason,
		Ground:       sweep.Ground,
		By:           sweep.By,
		CreatedAt:    sweep.StartedAt,
		StillBlocked: sweep.StillBlocked,
	}
}

// A SweepPreview is the first page of the links that a sweep would block. GET /links gives the rest from its cursor.
type SweepPreview struct {
	List[Link]
	Count int `json:"count"`
}
