package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"linkledger/internal/datadir/atomicfile"
)

// Save writes a backup to a file that only its owner can read. The file appears whole or not at all.
// It replaces only a backup whose events are all in the new one, and first removes what killed runs left in the folder.
func Save(ctx context.Context, path string, from Source, now time.Time, report ProgressFunc) (_ Summary, err error) {
	removeAbandonedDrafts(filepath.Dir(path))
	earlier, err := checkReplaceable(ctx, path, from.Log, checkedFile{})
	if err != nil {
		return Summary{}, err
	}
	draft, err := newDraft(ctx, path)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, draft.release()) }()
	summary, err := writeFile(ctx, draft.path(), from, now, report)
	if err != nil {
		return Summary{}, err
	}

	// Another run may have written the same file meanwhile. Runs take turns from here, and check what is there now.
	lock, err := lockName(ctx, path)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, lock.release()) }()
	earlier, err = checkReplaceable(ctx, path, from.Log, earlier)
	if err != nil {
		return Summary{}, err
	}
	if earlier.events > summary.Events {
		return Summary{}, leftAlone(path, "has become a later backup of this log while this one was being written")
	}
	if err := os.Rename(draft.path(), path); err != nil {
		return Summary{}, err
	}
	_ = atomicfile.SyncFolder(filepath.Dir(path)) // A folder for backups may let us write, and not read.
	return summary, nil
}

func writeFile(ctx context.Context, path string, from Source, now time.Time, report ProgressFunc) (Summary, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The user's own file.
	if err != nil {
		return Summary{}, err
	}
	summary, err := Write(ctx, file, from, now, report)
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return Summary{}, fmt.Errorf("no backup was made: %w", err)
	}
	return summary, nil
}
