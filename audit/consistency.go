package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
)

// A ConsistencyProof shows that the log's first To events begin with its first From events. It holds only hashes,
// and needs no signature: it is checked against two signed checkpoints.
type ConsistencyProof struct {
	From  int64          `json:"from"`
	To    int64          `json:"to"`
	Proof tlog.TreeProof `json:"proof"`
}

// Joins reports whether the proof shows that the larger tree extends the smaller.
func (p ConsistencyProof) Joins(smaller, larger tlog.Tree) bool {
	return p.From == smaller.N && p.To == larger.N &&
		tlog.CheckTree(p.Proof, larger.N, larger.Hash, smaller.N, smaller.Hash) == nil
}

// Consistency proves that the tree of one size extends that of another. It signs nothing, and reads a few rows for
// each doubling of the log.
func (p Prover) Consistency(ctx context.Context, from, to int64) (ConsistencyProof, error) {
	if from < 1 || from > to {
		return ConsistencyProof{}, domain.InvalidValue("from", "must be at least 1, and no more than to")
	}
	if err := p.Tree.checkReached(ctx, "to", to); err != nil {
		return ConsistencyProof{}, err
	}
	proof, err := tlog.ProveTree(to, from, newChunks(ctx, p.Tree.db, p.Tree.generation))
	return ConsistencyProof{From: from, To: to, Proof: append(tlog.TreeProof{}, proof...)}, err
}

// checkReached refuses a size, given in a field of a request, that is larger than the tree.
func (t *Tree) checkReached(ctx context.Context, field string, wanted int64) error {
	_, size, err := t.state(ctx)
	if err != nil || wanted <= size {
		return err
	}
	return &domain.Refusal{
		Kind: domain.Conflict, Cause: "tree-too-small", Field: field,
		Message: fmt.Sprintf("%s is %d, but the audit tree has only %d events: it is behind the log, "+
			"or the log has lost events", field, wanted, size),
	}
}

// A MissingProofsError means that nothing was found wrong, but that some checkpoints could not be checked.
type MissingProofsError struct {
	// From are the sizes of those checkpoints, and To is that of the largest.
	From []int64
	To   int64
}

func (e *MissingProofsError) Error() string {
	return fmt.Sprintf("no consistency proof joins the checkpoint of %d events to that of %d", e.From[0], e.To)
}

// CheckConsistent checks that the checkpoints are all of one log, which only grew. Each must be joined by a proof to
// a larger one, unless it is the largest, and every proof must join two of them.
func CheckConsistent(checkpoints []Checkpoint, proofs []ConsistencyProof) error {
	if len(checkpoints) == 0 {
		return errors.New("there is no checkpoint to check")
	}
	trees := map[int64]tlog.Tree{}
	for _, checkpoint := range checkpoints {
		if other, found := trees[checkpoint.N]; found && other != checkpoint.Tree {
			return fmt.Errorf("two checkpoints of %d events have different roots, %s and %s: two logs were signed",
				checkpoint.N, other.Hash, checkpoint.Hash)
		}
		trees[checkpoint.N] = checkpoint.Tree
	}
	joined := map[int64]bool{}
	for _, proof := range proofs {
		if err := proof.checkAmong(trees); err != nil {
			return err
		}
		if proof.From < proof.To {
			joined[proof.From] = true
		}
	}
	missing := MissingProofsError{To: slices.MaxFunc(checkpoints, bySize).N}
	for size := range trees {
		if size < missing.To && !joined[size] {
			missing.From = append(missing.From, size)
		}
	}
	if len(missing.From) > 0 {
		slices.Sort(missing.From)
		return &missing
	}
	return nil
}

func bySize(a, b Checkpoint) int { return cmp.Compare(a.N, b.N) }

// checkAmong checks the proof against the two trees of its sizes.
func (p ConsistencyProof) checkAmong(trees map[int64]tlog.Tree) error {
	for _, size := range []int64{p.From, p.To} {
		if _, found := trees[size]; !found {
			return fmt.Errorf("a proof is from %d events to %d, but no checkpoint of %d events was given",
				p.From, p.To, size)
		}
	}
	if !p.Joins(trees[p.From], trees[p.To]) {
		return fmt.Errorf("the proof does not join the checkpoint of %d events to that of %d: "+
			"the log's past was changed or lost, or the proof was", p.From, p.To)
	}
	return nil
}
