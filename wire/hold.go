package wire

import (
	"time"

	"linkledger/domain"
)

// ReleaseHold is the body of POST /links/{code}/release, and of POST /accounts/{id}/release.
type ReleaseHold struct {
	Reason string `json:"reason"`
	// PlacedBy is null for the caller's own hold, or for an admin the only one. An empty one is refused.
	PlacedBy *domain.AccountID `json:"placedBy,omitempty"`
}

// A Hold is an item of GET /holds. It is on a link or on an account.
type Hold struct {
	Code        domain.Code        `json:"code,omitempty"`
	Account     domain.AccountID   `json:"account,omitempty"`
	AccountName domain.AccountName `json:"accountName,omitempty"`
	By          domain.AccountID   `json:"by"`
	ByName      domain.AccountName `json:"byName"`
	At          time.Time          `json:"at"`
	// Reason is withheld if the hold is on the reader's own link.
	Reason domain.Note `json:"reason,omitempty"`
}
