package domain

import (
	"time"
)

// IDBlockReserved gives one process a run of IDs. Those that it leaves unused are never used.
type IDBlockReserved struct {
	First ID `json:"first"`
	Count ID `json:"count"`
}

func (IDBlockReserved) Type() EventType { return "IDBlockReserved" }

const idBlockSize = 10_000

// ErrIDsExhausted means that every generated code has been reserved.
var ErrIDsExhausted = &Refusal{
	Kind:    Conflict,
	Cause:   "codes-exhausted",
	Message: "every generated code is used; choose an alias",
}

// End is the first ID after the block.
func (b IDBlockReserved) End() ID { return b.First + b.Count }

// Next reserves the block after this one. The zero block leads to the first.
func (b IDBlockReserved) Next() (IDBlockReserved, error) {
	if b.End() >= IDSpace {
		return IDBlockReserved{}, ErrIDsExhausted
	}
	return IDBlockReserved{First: b.End(), Count: min(idBlockSize, IDSpace-b.End())}, nil
}

// Margin reserves the IDs that may have been used since a backup of this age, in which b is the last block.
// It takes at most half of what is left, so that a wrong clock cannot use up every code.
func (b IDBlockReserved) Margin(age time.Duration) IDBlockReserved {
	const least, perSecond = 1_000_000, 5_000
	seconds := ID(max(age, 0) / time.Second)
	return IDBlockReserved{First: b.End(), Count: min(least+perSecond*seconds, (IDSpace-b.End())/2)}
}
