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

	lockRetry = 20 * time.Millisecond
)

// A nameLock is the sole right to a name in a backup's folder, and to the draft of that name. It is a lock on a file,
// which the system frees however the process ends. So a draft that can be locked is one that a killed run left.
type nameLock struct {
	name string
	lock *flock.Flock
}

// newDraft locks a name beside the path, under which a backup can be written until it is whole.
func newDraft(ctx context.Context, path string) (nameLock, error) {
	return lockName(ctx, path+"."+strings.ToLower(rand.Text()[:8]))
}

func lockName(ctx context.Context, name string) (nameLock, error) {
	for {
		lock, locked, err := tryLockName(name)
		if err != nil {
			return nameLock{}, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(name), err)
		}
		if locked {
			return lock, nil
		}
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return nameLock{}, ctx.Err()
		}
	}
}

func tryLockName(name string) (nameLock, bool, error) {
	lock := flock.New(name + lockSuffix)
	locked, err := lock.TryLock()
	if err != nil || !locked {
		return nameLock{}, false, err
	}
	// The last holder may have removed the file between our opening and locking it. A lock on that file excludes
	// nobody.
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	if heldErr != nil || namedErr != nil || !os.SameFile(held, named) {
		return nameLock{}, false, lock.Unlock()
	}
	return nameLock{name: name, lock: lock}, true, nil
}

// path gives the draft's file.
func (n nameLock) path() string { return n.name + draftSuffix }

// release removes the draft, if it is still there, and gives up the name.
func (n nameLock) release() error {
	if err := os.Remove(n.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, n.lock.Unlock())
	}
	removed := os.Remove(n.lock.Path()) == nil
	err := n.lock.Unlock()
	if !removed {
		// Windows removes no file that is open. If it still cannot, another run has it and will remove it.
		_ = os.Remove(n.lock.Path())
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
		if lock, locked, _ := tryLockName(filepath.Join(dir, name)); locked {
			_ = lock.release()
		}
	}
}
