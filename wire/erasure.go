package wire

import "linkledger/domain"

// EraseLink is the body of POST /links/{code}/erase.
type EraseLink struct {
	Reason      string `json:"reason"`
	KeepCurrent bool   `json:"keepCurrent,omitempty"`
	// Preview is null to erase whatever there is now. An empty one is refused.
	Preview *domain.PreviewID `json:"preview,omitempty"`
}

// An ErasurePreview answers GET /links/{code}/erasure and GET /reports/{id}/erasure.
type ErasurePreview struct {
	Code domain.Code `json:"code"`
	// Report is given for the erasure of a report, and Preview for that of a link.
	Report       domain.ReportID  `json:"report,omitempty"`
	Preview      domain.PreviewID `json:"preview,omitempty"`
	Purges       bool             `json:"purges"`
	KeepsCurrent bool             `json:"keepsCurrent"`
	// Values are the first of those that would go, and Counts has the number of all by name.
	Values   []PreviewedValue `json:"values"`
	Counts   map[string]int   `json:"counts"`
	Contacts int              `json:"contacts"`
	Remains  []string         `json:"remains"`
	// Refusal is what the erasure would answer now, unless it would succeed.
	Refusal *Problem `json:"refusal,omitempty"`
}

// A PreviewedValue is one private value that an erasure would take.
type PreviewedValue struct {
	domain.ErasedValue
	Event domain.EventType `json:"event"`
	// Text is absent for a password's hash.
	Text string `json:"text,omitempty"`
}
