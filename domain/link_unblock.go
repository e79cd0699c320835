package domain

import (
	"fmt"
	"slices"
	"strings"
)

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
	if l.IsOwnLinkOf(by.Account) && !by.Has(RoleAdmin) {
		return nil, ErrOwnLink
	}
	if reason == "" {
		return nil, required("reason")
	}
	lifted, err := l.chosenBlocks(choice)
	if err != nil {
		return nil, err
	}
	if len(lifted) > 0 {
		return l.lift(lifted, reason), nil
	}
	if first, found := l.BlockTrail.lastLift(choice.IDs); found {
		return nil, first.repeat("the block was already lifted", reason)
	}
	return nil, nil
}

// chosenBlocks gives those of the chosen blocks that still stand.
func (l Link) chosenBlocks(choice BlockChoice) ([]BlockID, error) {
	standing := l.blockIDs(func(Block) bool { return true })
	named := len(choice.IDs) > 0
	switch {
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

// Overrule lifts blocks even if they have not been made yet, so that a job which was about to make one cannot.
func (l Link) Overrule(reason Reason, ids ...BlockID) []Event {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id BlockID) bool { return slices.Contains(l.LiftedBlocks, id) })
	if l.changeable() != nil || len(ids) == 0 {
		return nil
	}
	return l.lift(ids, reason)
}

// lift lifts blocks, and closes each open appeal that then has no block left to appeal against.
func (l Link) lift(ids []BlockID, reason Reason) []Event {
	events := []Event{LinkUnblocked{BlockIDs: ids, Reason: reason}}
	for _, appeal := range l.Appeals {
		left := l.blockIDs(func(b Block) bool { return appeal.names(b) && !slices.Contains(ids, b.ID) })
		if appeal.Status == AppealOpen && len(left) == 0 {
			events = append(events, AppealDecided{AppealID: appeal.ID, Outcome: AppealClosed, Reason: reason})
		}
	}
	return events
}
