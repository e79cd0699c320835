package audit

import (
	"context"
	"errors"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
)

// treePatience is how long a proof waits for the tree to reach the head of the log.
const treePatience = 6 * time.Second

// A Notary holds the signing key and the last checkpoint that it signed, both outside the stores.
type Notary interface {
	// Keys gives the keys that the log records.
	Keys(ctx context.Context) (domain.SigningKeys, error)
	// SignCheckpoint signs and keeps the tree that next gives, while no other is being signed. next is given the
	// last tree, which is zero at first. The signer is for statements about that checkpoint.
	SignCheckpoint(
		ctx context.Context, next func(last tlog.Tree) (tlog.Tree, error),
	) (signed string, signer note.Signer, err error)
}

// A Prover signs checkpoints, and proves what is in them.
type Prover struct {
	Reader *Reader
	Tree   *Tree
	Notary Notary
}

// A signedTree is a checkpoint, with the position of its last event.
type signedTree struct {
	tlog.Tree
	text    string
	signer  note.Signer
	through eventstore.Position
}

// Checkpoint signs one that covers everything written before the call.
func (p Prover) Checkpoint(ctx context.Context) (string, error) {
	signed, err := p.sign(ctx)
	return signed.text, err
}

func (p Prover) sign(ctx context.Context) (signedTree, error) {
	if err := p.awaitTree(ctx); err != nil {
		return signedTree{}, err
	}
	var signed signedTree
	var err error
	// The tree is read while no other checkpoint is being signed, so that it cannot be older than the last one.
	next := func(last tlog.Tree) (tlog.Tree, error) {
		var err error
		signed.Tree, signed.through, err = p.Tree.extending(ctx, last)
		return signed.Tree, err
	}
	signed.text, signed.signer, err = p.Notary.SignCheckpoint(ctx, next)
	return signed, err
}

// awaitTree waits until the tree holds everything that was written before the call.
func (p Prover) awaitTree(ctx context.Context) error {
	head, err := p.Reader.log.Head(ctx)
	if err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) <= treePatience; time.Sleep(20 * time.Millisecond) {
		progress, err := p.Tree.Progress(ctx)
		switch {
		case err != nil:
			return err
		case progress.Halted != "":
			return unavailable(errors.New("it has halted: " + progress.Halted))
		case !progress.Bookmark.Position.Before(head):
			return nil
		}
	}
	return unavailable(errors.New("it is behind the log; is a worker running?"))
}

// Evidence gives a link's events, with all that is needed to verify them but the public key.
// visibilityOf is given the link as it is after signing, which can take seconds, and says what to disclose.
func (p Prover) Evidence(
	ctx context.Context, code domain.Code, visibilityOf func(domain.Link) Visibility,
) (Evidence, error) {
	// The link is read after the checkpoint, so that no event in the checkpoint can be missing from it.
	signed, err := p.sign(ctx)
	if err != nil {
		return Evidence{}, err
	}
	history, err := p.Reader.History(ctx, code)
	if err != nil {
		return Evidence{}, err
	}
	// Events that were written after the checkpoint have no proof yet, so they are left out.
	events := history.events
	for len(events) > 1 && signed.through.Before(events[len(events)-1].record.Position) {
		events = events[:len(events)-1]
	}
	evidence := Evidence{Format: evidenceFormat, Code: code, Checkpoint: signed.text}
	stored := newChunks(ctx, p.Tree.db, p.Tree.generation)
	for _, event := range events {
		proven, err := prove(stored, signed.Tree, event.record, visibilityOf(history.Link))
		if err != nil {
			return Evidence{}, err
		}
		evidence.Events = append(evidence.Events, proven)
	}
	if evidence.Actors, err = p.Reader.namesOf(ctx, events); err != nil {
		return Evidence{}, err
	}
	statement, err := evidence.statement(signed.Tree)
	if err == nil {
		evidence.Statement, err = Sign(statement, signed.signer)
	}
	return evidence, err
}

func prove(
	stored chunks, tree tlog.Tree, record eventstore.Record, visible Visibility,
) (proven ProvenEvent, err error) {
	if proven.Event, err = disclose(record, visible); err != nil {
		return proven, err
	}
	if proven.Index, err = stored.indexOf(record.Position); err != nil {
		return proven, err
	}
	if proven.Index < 0 || proven.Index >= tree.N {
		return proven, ErrPastChanged
	}
	proven.Proof, err = tlog.ProveRecord(tree.N, proven.Index, stored)
	if err == nil && proven.check(tree) != nil {
		err = ErrPastChanged
	}
	return proven, err
}
