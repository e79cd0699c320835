package domain

import (
	"slices"
	"time"
)

// A BlockID names one block of a link.
type BlockID string

// A BlockSource says what prompted a block.
type BlockSource string

// The sources of blocks.
const (
	SourceReviewer BlockSource = "reviewer"
	SourceReport   BlockSource = "report"
	SourceRule     BlockSource = "rule"
	SourceScanner  BlockSource = "scanner"
	SourceSweep    BlockSource = "sweep"
)

// A Ground says whether a block rests on law or on the operator's policy.
type Ground string

// The grounds for a block.
const (
	GroundLaw    Ground = "law"
	GroundPolicy Ground = "policy"
)

// ParseGround reads a ground, which is policy unless stated.
func ParseGround(text string) (Ground, error) {
	switch Ground(text) {
	case "", GroundPolicy:
		return GroundPolicy, nil
	case GroundLaw:
		return GroundLaw, nil
	}
	return "", InvalidValue("ground", "must be law or policy")
}

// A Block is one standing reason not to redirect.
type Block struct {
	ID     BlockID     `json:"id"`
	Source BlockSource `json:"source"`
	By     AccountID   `json:"by,omitempty"`
	Ground Ground      `json:"ground"`
	Reason Reason      `json:"reason"`
	Note   Note        `json:"-"` // stays out of read models
	At     time.Time   `json:"at"`
}

// Refusals to lift a block.
var (
	ErrBlockNotFound = invalid("block-not-found", "blockId", "names no block of this link")
	ErrOwnLink       = &Refusal{Kind: Forbidden, Cause: "own-link", Message: "a reviewer cannot unblock their own link; ask another reviewer or an admin"}
)

// Block adds a block. Repeating a standing one word for word records nothing,
// so a retry does not stack; nor does an ID that was lifted.
func (l Link) Block(block LinkBlocked) ([]Event, error) {
	if block.Reason == "" {
		return nil, required("reason")
	}
	standing := slices.ContainsFunc(l.Blocks, func(b Block) bool {
		return b.ID == block.BlockID ||
			b.Source == block.Source && b.By == block.By && b.Ground == block.Ground && b.Reason == block.Reason && b.Note == block.Note
	})
	return l.recordIf(!standing && !slices.Contains(l.LiftedBlocks, block.BlockID), block)
}

// Unblock lifts the block named, or every standing block when only is empty.
func (l Link) Unblock(by Caller, only BlockID, reason Reason) ([]Event, error) {
	if err := l.changeable(); err != nil {
		return nil, err
	}
	if by.Account == l.Owner && !by.Has(RoleAdmin) {
		return nil, ErrOwnLink
	}
	if reason == "" {
		return nil, required("reason")
	}
	var lifted []BlockID
	for _, block := range l.Blocks {
		if only == "" || block.ID == only {
			lifted = append(lifted, block.ID)
		}
	}
	if only != "" && len(lifted) == 0 && !slices.Contains(l.LiftedBlocks, only) {
		return nil, ErrBlockNotFound
	}
	return l.recordIf(len(lifted) > 0, LinkUnblocked{BlockIDs: lifted, Reason: reason})
}
