package domain

import (
	"time"
)

// IDBlockReserved gives one process a run of IDs. Those that it leaves unused are never used.
type IDBlockReserved struct {
	First ID `json:"first"`
	Count ID `json:"count"`
	// Promotions is how often the log had failed over to a standby by then. It is 0 in a run that is skipped.
	Promotions int64 `json:"promotions,omitempty"`
}

func (IDBlockReserved) Type() EventType { return "IDBlockReserved" }

const (
	idBlockSize = 10_000
	// idsPerPromotion is more than can be reserved in the hours of commits that a lagging standby might lack.
	idsPerPromotion = 100_000_000
)

// ErrIDsExhausted means that every generated code has been reserved.
var ErrIDsExhausted = &Refusal{
	Kind:    Conflict,
	Cause:   "codes-exhausted",
	Message: "every generated code is used; choose an alias",
}

// End is the first ID after the block.
func (b IDBlockReserved) End() ID { return b.First + b.Count }

// Next reserves the block after this one, in a log that has failed over so many times. The zero block leads to the
// first. A promoted standby may lack the last reservations, with nothing to show it, so each promotion leaves a gap.
func (b IDBlockReserved) Next(promotions int64) (IDBlockReserved, error) {
	if b.End() >= IDSpace {
		return IDBlockReserved{}, ErrIDsExhausted
	}
	since := promotions - b.Promotions
	if since < 0 { // The log has moved to servers that count afresh.
		since = promotions
	}
	first := b.End() + min(ID(since)*idsPerPromotion, (IDSpace-b.End())/2)
	return IDBlockReserved{First: first, Count: min(idBlockSize, IDSpace-first), Promotions: promotions}, nil
}

// Margin reserves the IDs that may have been used since a backup of this age, in which b is the last block.
// The servers that count the promotions since then may be gone, so it allows for the gaps of ten.
// It takes at most half of what is left, so that a wrong clock cannot use up every code.
func (b IDBlockReserved) Margin(age time.Duration) IDBlockReserved {
	const least, perSecond = 10*idsPerPromotion + 1_000_000, 5_000
	seconds := ID(max(age, 0) / time.Second)
	return IDBlockReserved{First: b.End(), Count: min(least+perSecond*seconds, (IDSpace-b.End())/2)}
}
