package clicks

import (
	"context"
	"errors"

	"linkledger/domain"
)

// ErrOtherLog means that a store holds the clicks of another log. Its codes may name other links there.
var ErrOtherLog = errors.New("its clicks belong to another log")

// A ClickedLink is a link as a stored click names it.
type ClickedLink struct {
	Code     domain.Code
	Owner    domain.OwnerID
	Revision domain.Revision
}

// An IdentifiedStore records whose clicks it holds.
type IdentifiedStore interface {
	// ServedLog gives the recorded log, or "" if there is none. It creates and changes nothing.
	ServedLog(ctx context.Context) (domain.LogID, error)
	// RecordLog records the log for good. It can be repeated, and is ErrOtherLog if another log was recorded first.
	RecordLog(ctx context.Context, log domain.LogID) error
	// SampleLinks gives up to limit different links that have clicks, so that a store with no record can be
	// checked against a log. It gives none only if the store has no clicks. It creates and changes nothing.
	SampleLinks(ctx context.Context, limit int) ([]ClickedLink, error)
}
