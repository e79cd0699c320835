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
	SourceImport   BlockSource = "import"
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
	ID        BlockID     `json:"id"`
	Source    BlockSource `json:"source"`
	By        AccountID   `json:"by,omitempty"`
	Ground    Ground      `json:"ground"`
	Reason    Reason      `json:"reason"`
	Note      Note        `json:"-"` // stays out of read models
	Evidence  Evidence    `json:"evidence,omitempty"`
	Automatic bool        `json:"automatic,omitempty"`
	At        time.Time   `json:"at"`
}

// Unverified reports whether no moderator is known to stand behind the block's reason and ground. Owners could once
// import blocks, and the log does not say which role an importer had. No public page shows such a block's words.
func (b Block) Unverified() bool { return b.Source == SourceImport && b.By == "" }

// Block adds a reviewer's block. Repeating a standing one word for word records nothing, so a retry does not stack.
func (l Link) Block(block LinkBlocked) ([]Event, error) {
	if block.Reason == "" {
		return nil, required("reason")
	}
	repeats := slices.ContainsFunc(l.Blocks, func(b Block) bool {
		return b.Source == block.Source && b.By == block.By && b.Ground == block.Ground && b.Reason == block.Reason &&
			b.Note == block.Note
	})
	if err := l.changeable(); err != nil || repeats {
		return nil, err
	}
	return l.Impose(block), nil
}

// Impose adds a block whose ID was fixed beforehand. It is safe to repeat: it records nothing if the link has a block
// with that ID, or had one that was lifted.
func (l Link) Impose(block LinkBlocked) []Event {
	standing := slices.ContainsFunc(l.Blocks, func(b Block) bool { return b.ID == block.BlockID })
	if l.changeable() != nil || standing || slices.Contains(l.LiftedBlocks, block.BlockID) {
		return nil
	}
	return []Event{block}
}

func (l Link) blockIDs(wanted func(Block) bool) []BlockID {
	var ids []BlockID
	for _, block := range l.Blocks {
		if wanted(block) {
			ids = append(ids, block.ID)
		}
	}
	return ids
}
