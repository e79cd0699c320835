package domain

import "slices"

// A BlockTrail finds the events that made and lifted a link's blocks, however long its history is.
// Read models do not keep it, so it is whole only in a link that was loaded from the log.
type BlockTrail struct {
	made   []madeBlock
	lifted []liftedBlocks
}

type madeBlock struct {
	id       BlockID
	revision Revision
}

type liftedBlocks struct {
	Act
	ids []BlockID
}

func (t BlockTrail) evolve(fact Fact) BlockTrail {
	switch e := fact.Event.(type) {
	case LinkBlocked:
		t.made = append(slices.Clip(t.made), madeBlock{id: e.BlockID, revision: fact.Revision})
	case LinkUnblocked:
		t.lifted = append(slices.Clip(t.lifted), liftedBlocks{Act: actOf(fact, e.Reason), ids: e.BlockIDs})
	}
	return t
}

// Revisions gives those of the events that made the blocks, in order.
func (t BlockTrail) Revisions(ids []BlockID) []Revision {
	var revisions []Revision
	for _, block := range t.made {
		if slices.Contains(ids, block.id) {
			revisions = append(revisions, block.revision)
		}
	}
	return revisions
}

// lastLift gives the latest lifting of any of the blocks or, if none is named, of any block at all.
func (t BlockTrail) lastLift(ids []BlockID) (Act, bool) {
	named := func(id BlockID) bool { return len(ids) == 0 || slices.Contains(ids, id) }
	for _, lift := range slices.Backward(t.lifted) {
		if slices.ContainsFunc(lift.ids, named) {
			return lift.Act, true
		}
	}
	return Act{}, false
}

// BlocksAtIssue names the link's standing blocks, and those that were ever appealed against.
func (l Link) BlocksAtIssue() []BlockID {
	ids := l.blockIDs(func(Block) bool { return true })
	for _, appeal := range l.Appeals {
		ids = append(ids, appeal.BlockIDs...)
	}
	return ids
}
