package backup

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
)

// The suffixes name the product, so that no other program's unfinished file is ever taken for ours.
const (
	draftSuffix = ".linkledger.partial"
	lockSuffix  = ".linkledger.lock"

	claimRetry = 20 * time.Millisecond
)

// A fileClaim is the sole right to a name in a backup's folder, and to the draft of that name. It is a lock on a file,
// which the system frees however the process ends. So a draft that can be claimed is one that a killed run left.
type fileClaim struct {
	name string
	lock *flock.Flock
}

// newDraft claims a name beside the path, under which a backup can be written until it is whole.
func newDraft(ctx context.Context, path string) (fileClaim, error) {
	return awaitClaim(ctx, path+"."+strings.ToLower(rand.Text()[:8]))
}

func awaitClaim(ctx context.Context, name string) (fileClaim, error) {
	for {
		claim, won, err := tryClaim(name)
		if err != nil {
			return fileClaim{}, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(name), err)
		}
		if won {
			return claim, nil
		}
		select {
		case <-time.After(claimRetry):
		case <-ctx.Done():
			return fileClaim{}, ctx.Err()
		}
	}
}

func tryClaim(name string) (claim fileClaim, won bool, err error) {
	lock := flock.New(name + lockSuffix)
	locked, err := lock.TryLock()
	if err != nil || !locked {
		return fileClaim{}, false, err
	}
	// The last holder may have removed the file between our opening and locking it. A lock on that file excludes
	// nobody.
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	if heldErr != nil || namedErr != nil || !os.SameFile(held, named) {
		return fileClaim{}, false, lock.Unlock()
	}
	return fileClaim{name: name, lock: lock}, true, nil
}

// path gives the draft's file.
func (c fileClaim) path() string { return c.name + draftSuffix }

// release removes the draft, if it is still there, and gives up the name.
func (c fileClaim) release() error {
	if err := os.Remove(c.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, c.lock.Unlock())
	}
	removed := os.Remove(c.lock.Path()) == nil
	err := c.lock.Unlock()
	if !removed {
		// Windows removes no file that is open. If it still cannot, another run has it and will remove it.
		_ = os.Remove(c.lock.Path())
	}
	return err
}

// removeAbandonedDrafts clears up after killed runs, whatever names they were writing. What cannot be
// removed, such as another user's files, is no reason to go without a backup.
func removeAbandonedDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		if !isLock || !entry.Type().IsRegular() {
			continue
		}
		if claim, won, _ := tryClaim(filepath.Join(dir, name)); won {
			_ = claim.release()
		}
	}
}
