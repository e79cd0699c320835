package domain

import (
	"fmt"
	"slices"
	"strings"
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

// Refusals to lift a block.
var (
	ErrBlockNotFound = invalid("block-not-found", "blockId", "names no block of this link")
	// ErrBlockAmbiguous means that a link has several blocks, and the caller did not say which to lift.
	ErrBlockAmbiguous = &Refusal{Kind: Conflict, Cause: "block-ambiguous", Message: "the link has several blocks"}
	ErrOwnLink        = &Refusal{
		Kind:    Forbidden,
		Cause:   "own-link",
		Message: "a reviewer cannot unblock their own link; ask another reviewer or an admin",
	}
)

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

// Impose adds a block whose ID was fixed beforehand, unless that ID stands or was ever lifted. So it is safe to repeat.
func (l Link) Impose(block LinkBlocked) []Event {
	standing := slices.ContainsFunc(l.Blocks, func(b Block) bool { return b.ID == block.BlockID })
	if l.changeable() != nil || standing || slices.Contains(l.LiftedBlocks, block.BlockID) {
		return nil
	}
	return []Event{block}
}

// A BlockChoice says which blocks to lift. The zero choice means the link's one block, if it has only one.
type BlockChoice struct {
	IDs []BlockID
	All bool
}

// Unblock lifts the blocks chosen. It never guesses among several, since they may rest on quite different grounds.
func (l Link) Unblock(by Caller, choice BlockChoice, reason Reason) ([]Event, error) {
	if err := l.changeable(); err != nil {
		return nil, err
	}
	if by.Account == l.Owner && !by.Has(RoleAdmin) {
		return nil, ErrOwnLink
	}
	if reason == "" {
		return nil, required("reason")
	}
	lifted, err := l.chosenBlocks(choice)
	if err != nil || len(lifted) == 0 {
		return nil, err
	}
	return l.lift(lifted, reason), nil
}

// chosenBlocks gives those of the chosen blocks that still stand.
func (l Link) chosenBlocks(choice BlockChoice) ([]BlockID, error) {
	standing := l.blockIDs(func(Block) bool { return true })
	switch named := len(choice.IDs) > 0; {
	case named && choice.All:
		return nil, InvalidValue("all", "cannot be given together with a block's ID")
	case !named && !choice.All && len(standing) > 1:
		return nil, l.blockAmbiguous()
	case !named:
		return standing, nil
	}
	for _, id := range choice.IDs {
		if !slices.Contains(standing, id) && !slices.Contains(l.LiftedBlocks, id) {
			return nil, ErrBlockNotFound
		}
	}
	return l.blockIDs(func(b Block) bool { return slices.Contains(choice.IDs, b.ID) }), nil
}

// blockAmbiguous lists the first few blocks, so that the caller can choose without another request.
func (l Link) blockAmbiguous() *Refusal {
	const maxListed = 10
	var listed []string
	for _, block := range l.Blocks[:min(len(l.Blocks), maxListed)] {
		listed = append(listed, fmt.Sprintf("%s (%s) %.60q", block.ID, block.Ground, block.Reason))
	}
	refusal := *ErrBlockAmbiguous
	refusal.Field = "blockId"
	refusal.Message = fmt.Sprintf("the link has %d blocks, so name the one to lift, or ask for all: %s",
		len(l.Blocks), strings.Join(listed, "; "))
	return &refusal
}

// Overrule lifts a block even if it has not been made yet, so that a job which was about to make it cannot.
func (l Link) Overrule(id BlockID, reason Reason) []Event {
	if l.changeable() != nil || slices.Contains(l.LiftedBlocks, id) {
		return nil
	}
	return l.lift([]BlockID{id}, reason)
}

// lift also closes each open appeal that it leaves with nothing to appeal against.
func (l Link) lift(ids []BlockID, reason Reason) []Event {
	events := []Event{LinkUnblocked{BlockIDs: ids, Reason: reason}}
	for _, appeal := range l.Appeals {
		left := l.blockIDs(
			func(b Block) bool { return slices.Contains(appeal.BlockIDs, b.ID) && !slices.Contains(ids, b.ID) },
		)
		if appeal.Status == AppealOpen && len(left) == 0 {
			events = append(events, AppealDecided{AppealID: appeal.ID, Outcome: AppealClosed, Reason: reason})
		}
	}
	return events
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
