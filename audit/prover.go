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
