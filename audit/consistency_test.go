package audit_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// grow fills the log to a size. It gives the tree of each size, worked out from the log and not from the stored tree.
func (f fixture) grow(size int) map[int64]tlog.Tree {
	events := make([]domain.Event, size-len(f.log.All(eventstore.Position{})))
	for i := range events {
		events[i] = testlog.Blocked()
	}
	f.log.Write("menu", events...)
	f.project()
	trees := map[int64]tlog.Tree{}
	for n := int64(1); n <= int64(size); n++ {
		trees[n] = must(audit.Rehash(f.t.Context(), f.log, n))
	}
	return trees
}

// corruptions gives every proof that differs from one by a changed, dropped, repeated or moved hash.
func corruptions(proof tlog.TreeProof) []tlog.TreeProof {
	corrupted := []tlog.TreeProof{append(slices.Clone(proof), tlog.Hash{})}
	for i := range proof {
		changed := slices.Clone(proof)
		changed[i][i] ^= 1
		dropped := slices.Delete(slices.Clone(proof), i, i+1)
		repeated := slices.Insert(slices.Clone(proof), i, proof[i])
		corrupted = append(corrupted, changed, dropped, repeated)
		if i > 0 {
			moved := slices.Clone(proof)
			moved[i-1], moved[i] = moved[i], moved[i-1]
			corrupted = append(corrupted, moved)
		}
	}
	return corrupted
}

func TestEveryPairOfSmallTreesIsJoinedByItsProofAndNoOther(t *testing.T) {
	t.Parallel()
	const size = 70 // past the end of the tree's first row
	f := setUp(t)
	trees, forks := f.grow(size), setUp(t).grow(size)
	for to := int64(1); to <= size; to++ {
		for from := int64(1); from <= to; from++ {
			proof := must(f.Consistency(t.Context(), from, to))
			if !proof.Joins(trees[from], trees[to]) {
				t.Fatalf("the proof from %d to %d fails", from, to)
			}
			if proof.Joins(forks[from], trees[to]) || proof.Joins(trees[from], forks[to]) {
				t.Fatalf("the proof from %d to %d joins another log", from, to)
			}
			for _, hashes := range corruptions(proof.Proof) {
				if (audit.ConsistencyProof{From: from, To: to, Proof: hashes}).Joins(trees[from], trees[to]) {
					t.Fatalf("a corrupted proof from %d to %d holds", from, to)
				}
			}
		}
	}
}

// Four checkpoints are tried with every set of the six proofs between them, and with each in turn from another log.
func TestCheckpointsAreConsistentOnlyIfAllLeadToTheLargest(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	trees, forks := f.grow(12), setUp(t).grow(12)
	var checkpoints []audit.Checkpoint
	var all []audit.ConsistencyProof
	sizes := []int64{3, 4, 7, 12}
	for i, from := range sizes {
		checkpoints = append(checkpoints, audit.Checkpoint{Tree: trees[from]})
		for _, to := range sizes[i+1:] {
			all = append(all, must(f.Consistency(t.Context(), from, to)))
		}
	}
	for set := range 1 << len(all) {
		var proofs []audit.ConsistencyProof
		leads := map[int64]bool{12: true}
		for i, proof := range slices.Backward(all) {
			if set&(1<<i) != 0 {
				proofs = append(proofs, proof)
				leads[proof.From] = leads[proof.From] || leads[proof.To]
			}
		}
		err := audit.CheckConsistent(checkpoints, proofs)
		want := leads[3] && leads[4] && leads[7]
		if want != (err == nil) || (!want && !errors.As(err, new(*audit.MissingProofsError))) {
			t.Errorf("the proofs %06b gave %v", set, err)
		}
		for i, size := range sizes {
			fork := audit.Checkpoint{Tree: forks[size]}
			replaced := slices.Replace(slices.Clone(checkpoints), i, i+1, fork)
			added := append(slices.Clone(checkpoints), fork)
			if audit.CheckConsistent(replaced, proofs) == nil || audit.CheckConsistent(added, proofs) == nil {
				t.Errorf("the proofs %06b passed another log's checkpoint of %d", set, size)
			}
		}
	}
	if err := audit.CheckConsistent(checkpoints[:2], all); err == nil {
		t.Error("a proof that joins no given checkpoints was ignored")
	}
}

func TestASizeTooLargeToCheckIsNoCheckpoint(t *testing.T) {
	t.Parallel()
	huge := audit.Checkpoint{Tree: tlog.Tree{N: math.MaxInt64}, Origin: "log", Time: time.Now()}
	if _, err := audit.ParseCheckpoint(huge.Text()); err == nil {
		t.Error("it was read")
	}
}

func TestARestartIsProvedOnlyAsItWasRecorded(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.log.WriteStream(eventstore.EpochStream,
		domain.LogStarted{Epoch: "first", PermutationKey: "a secret"},
		domain.LogStarted{Epoch: "restored", PermutationKey: "a secret", RestoredFrom: domain.Instant(time.Now())},
		domain.LogStarted{Epoch: "recovered", PermutationKey: "a secret", RecoveryReason: "a private reason"},
	)
	if _, err := f.Restarts(t.Context(), 0, true); !errors.Is(err, audit.ErrUnavailable) {
		t.Errorf("a tree that is behind gave %v", err)
	}
	trees := f.grow(9)
	for size := int64(1); size <= 9; size++ {
		for _, restart := range must(f.Restarts(t.Context(), size, true)).Restarts {
			if restart.ProvenIn(trees[size]) != (restart.Index < size) {
				t.Errorf("in the tree of %d, the restart at %d is misjudged", size, restart.Index)
			}
		}
	}

	public := must(f.Restarts(t.Context(), 9, false)).Restarts
	if len(public) != 2 || !public[0].ProvenIn(trees[9]) || public[1].Event != nil || public[1].RecoveryReason != "" {
		t.Fatalf("without reasons, the restarts are %+v", public)
	}
	if text := fmt.Sprint(public[0].Event.Private); strings.Contains(text, "a secret") {
		t.Errorf("the record shows %s", text)
	}
	for name, change := range map[string]func(*audit.RecordedRestart){
		"time":   func(r *audit.RecordedRestart) { r.At = r.At.Add(time.Second) },
		"backup": func(r *audit.RecordedRestart) { r.RestoredFrom = r.RestoredFrom.Add(time.Second) },
		"reason": func(r *audit.RecordedRestart) { r.RecoveryReason = "made up" },
		"index":  func(r *audit.RecordedRestart) { r.Index++ },
		"proof":  func(r *audit.RecordedRestart) { r.Proof = r.Proof[1:] },
	} {
		changed := public[0]
		change(&changed)
		if changed.ProvenIn(trees[9]) {
			t.Errorf("a record with another %s is proved", name)
		}
	}
}
