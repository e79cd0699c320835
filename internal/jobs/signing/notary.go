// Package signing keeps the signing key, and the last checkpoint that it signed, in a folder. It signs only with the
// key that the log records. Processes that share the folder take turns, so they never sign two different pasts.
package signing

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

// Commands are the changes to the log that a Notary asks for.
type Commands interface {
	CheckAdminKey(ctx context.Context, key domain.APIKey) error
	SetFirstSigningKey(ctx context.Context, key domain.PublicKey) (domain.SigningKeys, error)
	ChangeSigningKey(
		ctx context.Context, adminKey domain.APIKey, reason string,
		choose func(domain.SigningKeys) (domain.PublicKey, error),
	) (domain.SigningKeys, error)
	AcknowledgeBreak(ctx context.Context, adminKey domain.APIKey, checkpoint, reason string) error
}

// Config is what a Notary needs.
type Config struct {
	Dir      string
	Log      eventstore.Reader
	Commands Commands
	// InheritedKey gives the key of a log from before logs recorded theirs, or "".
	InheritedKey func(context.Context) (domain.PublicKey, error)
	// NeverSigned says that the log was filled with no server, so it needs a key although it is not new.
	NeverSigned bool
}

// A Notary implements audit.Notary.
type Notary struct {
	config Config
	folder folder
}

// New makes a Notary. It touches neither the folder nor the log.
func New(config Config) *Notary { return &Notary{config: config, folder: folder(config.Dir)} }

// SignCheckpoint implements audit.Notary. A checkpoint is on disk before anyone sees it.
func (n *Notary) SignCheckpoint(
	ctx context.Context, next func(last tlog.Tree) (tlog.Tree, error),
) (signed string, signer note.Signer, err error) {
	err = n.withKey(ctx, func(key keyPair) error {
		broken, brokenErr := n.folder.read(brokenFile)
		last, lastErr := n.lastCheckpoint(key)
		if err := errors.Join(brokenErr, lastErr); err != nil {
			return err
		}
		if broken != "" {
			return n.pastChanged(ctx, last)
		}
		tree, err := next(last.Tree)
		if errors.Is(err, audit.ErrPastChanged) {
			return n.pastChanged(ctx, last)
		}
		if err != nil {
			return err
		}
		signer = key.signer
		signed, err = audit.Sign(audit.Checkpoint{Tree: tree, Origin: signer.Name(), Time: time.Now()}.Text(), signer)
		if err != nil || tree == last.Tree {
			return err
		}
		return n.folder.write(checkpointFile, signed)
	})
	if err != nil {
		return "", nil, err
	}
	return signed, signer, nil
}

// A savedCheckpoint is the last one that was signed. It is zero if there is none.
type savedCheckpoint struct {
	audit.Checkpoint
	signed string
}

func (n *Notary) lastCheckpoint(key keyPair) (savedCheckpoint, error) {
	signed, err := n.folder.read(checkpointFile)
	if err != nil || signed == "" {
		return savedCheckpoint{}, err
	}
	checkpoint, err := audit.OpenCheckpoint([]byte(signed), key.verifier)
	if other, ok := errors.AsType[*audit.OtherKeyError](err); ok {
		// It is from before a change of key. It can only make signing stricter, so it needs no proof of its origin.
		checkpoint, err = audit.ParseCheckpoint(other.Text)
	}
	if err != nil {
		return savedCheckpoint{}, fmt.Errorf("%s: %w", n.folder.path(checkpointFile), err)
	}
	return savedCheckpoint{Checkpoint: checkpoint, signed: signed}, nil
}

// pastChanged is audit.ErrPastChanged, with the log's record of a restore or a recovery that may be the cause.
func (n *Notary) pastChanged(ctx context.Context, last savedCheckpoint) error {
	restarts, err := audit.NewReader(n.config.Log).UnacknowledgedRestarts(ctx)
	if err != nil {
		return errors.Join(audit.ErrPastChanged, err)
	}
	for _, restart := range restarts {
		if bearing := restart.BearingOn(last.Checkpoint); bearing == audit.MayExplain || bearing == audit.SameSecond {
			return audit.PastChangedAfter(restart)
		}
	}
	return audit.ErrPastChanged
}

// Recheck compares the last checkpoint with what rehash makes of the log's first events.
// While they differ, nothing is signed.
func (n *Notary) Recheck(ctx context.Context, rehash func(size int64) (tlog.Tree, error)) error {
	// Without the log's key the folder may be another log's, whose signing must not be stopped.
	var last savedCheckpoint
	err := n.withKey(ctx, func(key keyPair) (err error) {
		last, err = n.lastCheckpoint(key)
		return err
	})
	if err != nil || last.signed == "" {
		return err
	}
	found, err := rehash(last.N)
	if err != nil {
		return err
	}
	return n.folder.locked(ctx, func() error {
		if found == last.Tree {
			return n.folder.remove(brokenFile)
		}
		if _, err := os.Stat(n.setAsidePath(last.Tree)); err == nil {
			return nil // An admin acknowledged the break while the log was being read.
		}
		return errors.Join(n.pastChanged(ctx, last), n.folder.write(brokenFile, last.signed))
	})
}

// ErrNoBreak refuses to acknowledge a break when this installation knows of none.
var ErrNoBreak = &domain.Refusal{
	Kind: domain.Conflict, Cause: "no-break",
	Message: "there is nothing to acknowledge: the log extends the last checkpoint in --audit-dir, " +
		"and records no restore or recovery that is not yet acknowledged",
}

// Acknowledge records an admin's explanation of a break.
//
// If the log does not extend the last checkpoint, that checkpoint is recorded in the log and its file is set aside, so
// that signing begins afresh. If the log does extend it, there must be a restore or a recovery to acknowledge: auditors
// may hold later checkpoints than the folder does, and the log no longer extends those.
func (n *Notary) Acknowledge(ctx context.Context, prover audit.Prover, adminKey domain.APIKey, reason string) error {
	if err := n.config.Commands.CheckAdminKey(ctx, adminKey); err != nil {
		return err
	}
	signed, err := prover.Checkpoint(ctx)
	if err != nil && !errors.Is(err, audit.ErrPastChanged) {
		return err
	}
	if signed != "" {
		return n.acknowledgeRestart(ctx, adminKey, reason)
	}
	return n.withKey(ctx, func(key keyPair) error {
		last, err := n.lastCheckpoint(key)
		if err != nil {
			return err
		}
		if last.signed == "" {
			return ErrNoBreak
		}
		if err := n.config.Commands.AcknowledgeBreak(ctx, adminKey, last.signed, reason); err != nil {
			return err
		}
		if err := n.folder.remove(brokenFile); err != nil {
			return err
		}
		return os.Rename(n.folder.path(checkpointFile), n.setAsidePath(last.Tree))
	})
}

func (n *Notary) acknowledgeRestart(ctx context.Context, adminKey domain.APIKey, reason string) error {
	return n.folder.locked(ctx, func() error {
		restarts, err := audit.NewReader(n.config.Log).UnacknowledgedRestarts(ctx)
		if err != nil {
			return err
		}
		if len(restarts) == 0 {
			return ErrNoBreak
		}
		return n.config.Commands.AcknowledgeBreak(ctx, adminKey, "", reason)
	})
}

// setAsidePath is where the last checkpoint is kept once its break has been acknowledged.
func (n *Notary) setAsidePath(tree tlog.Tree) string {
	return n.folder.path(fmt.Sprintf("%s-before-break-%d-%x", checkpointFile, tree.N, tree.Hash[:4]))
}
