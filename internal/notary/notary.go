// Package notary keeps the signing key, and the last checkpoint that it signed, in a folder.
// Processes that share the folder take turns, so between them they never sign two different pasts.
package notary

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/domain"
)

const (
	keyFile  = "key"
	lastFile = "checkpoint"
	// brokenFile is there while the log itself is known not to match the last checkpoint, whatever the tree says.
	brokenFile = "broken"
)

// A Notary implements audit.Notary.
type Notary struct {
	dir      string
	public   string
	signer   note.Signer
	verifier note.Verifier
}

// Open reads the key in a folder, making one if there is none.
func Open(ctx context.Context, dir string) (*Notary, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	n := &Notary{dir: dir}
	return n, n.locked(ctx, func() error {
		keys, err := n.read(keyFile)
		if err == nil && keys == "" {
			keys, err = n.makeKey()
		}
		if err != nil {
			return err
		}
		private, public, _ := strings.Cut(strings.TrimSpace(keys), "\n")
		var signerErr, verifierErr error
		n.signer, signerErr = note.NewSigner(private)
		n.verifier, verifierErr = note.NewVerifier(public)
		if n.public = public; signerErr != nil || verifierErr != nil {
			return fmt.Errorf("%s is damaged", filepath.Join(dir, keyFile))
		}
		return nil
	})
}

func (n *Notary) makeKey() (string, error) {
	if last, err := n.read(lastFile); err != nil || last != "" {
		return "", errors.Join(err, fmt.Errorf("%s has a checkpoint but no key; put the key back, or remove the folder to begin again with a new one", n.dir))
	}
	private, public, err := note.GenerateKey(rand.Reader, "linkledger/"+strings.ToLower(rand.Text()[:12]))
	keys := private + "\n" + public + "\n"
	if err == nil {
		err = writeDurably(filepath.Join(n.dir, keyFile), keys, 0o600)
	}
	return keys, err
}

// PublicKey gives the key that verifies everything signed here.
func (n *Notary) PublicKey() string { return n.public }

// Sign implements audit.Notary.
func (n *Notary) Sign(text string) (string, error) {
	signed, err := note.Sign(&note.Note{Text: text}, n.signer)
	return string(signed), err
}

// SignCheckpoint implements audit.Notary. A checkpoint is on disk before anyone sees it.
func (n *Notary) SignCheckpoint(ctx context.Context, next func(last tlog.Tree) (tlog.Tree, error)) (signed string, err error) {
	err = n.locked(ctx, func() error {
		broken, brokenErr := n.read(brokenFile)
		last, _, lastErr := n.last()
		if err := errors.Join(brokenErr, lastErr); err != nil {
			return err
		}
		if broken != "" {
			return audit.ErrPastChanged
		}
		tree, err := next(last)
		if err == nil {
			signed, err = n.Sign(audit.Checkpoint{Tree: tree, Origin: n.signer.Name(), Time: time.Now()}.Text())
		}
		if err != nil || tree == last {
			return err
		}
		return writeDurably(filepath.Join(n.dir, lastFile), signed, 0o600)
	})
	if err != nil {
		return "", err
	}
	return signed, nil
}

// last gives the zero Tree if nothing has been signed.
func (n *Notary) last() (tlog.Tree, string, error) {
	signed, err := n.read(lastFile)
	if err != nil || signed == "" {
		return tlog.Tree{}, "", err
	}
	checkpoint, err := audit.OpenCheckpoint([]byte(signed), n.verifier)
	return checkpoint.Tree, signed, err
}

// Recheck compares the last checkpoint with what rehash makes of the log's first events. While they differ, nothing is signed.
func (n *Notary) Recheck(ctx context.Context, rehash func(size int64) (tlog.Tree, error)) error {
	last, signed, err := n.last()
	if err != nil || signed == "" {
		return err
	}
	found, err := rehash(last.N)
	if err != nil {
		return err
	}
	return n.locked(ctx, func() error {
		if found == last {
			return n.remove(brokenFile)
		}
		if _, err := os.Stat(n.setAside(last)); err == nil {
			return nil // An admin acknowledged the break while the log was being read.
		}
		return errors.Join(audit.ErrPastChanged, writeDurably(filepath.Join(n.dir, brokenFile), signed, 0o600))
	})
}

// ErrNoBreak refuses to acknowledge a break when there is none.
var ErrNoBreak = &domain.Refusal{Kind: domain.Conflict, Cause: "no-break", Message: "the log extends the last signed checkpoint, so there is no break to acknowledge"}

// Acknowledge has record put the last checkpoint in the log, and then sets it aside so that signing begins afresh.
func (n *Notary) Acknowledge(ctx context.Context, record func(checkpoint string) error) error {
	return n.locked(ctx, func() error {
		last, signed, err := n.last()
		if err == nil && signed == "" {
			err = ErrNoBreak
		}
		if err == nil {
			err = record(signed)
		}
		if err == nil {
			err = n.remove(brokenFile)
		}
		if err != nil {
			return err
		}
		return os.Rename(filepath.Join(n.dir, lastFile), n.setAside(last))
	})
}

func (n *Notary) setAside(tree tlog.Tree) string {
	return filepath.Join(n.dir, fmt.Sprintf("%s-before-break-%d-%x", lastFile, tree.N, tree.Hash[:4]))
}

func (n *Notary) locked(ctx context.Context, work func() error) error {
	lock := flock.New(filepath.Join(n.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

// read gives "" for a file that is not there.
func (n *Notary) read(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(n.dir, name)) //nolint:gosec // The operator's own folder.
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

func (n *Notary) remove(name string) error {
	if err := os.Remove(filepath.Join(n.dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// writeDurably replaces a file whole, or not at all.
func writeDurably(path, content string, mode os.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}
