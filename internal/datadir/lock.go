package datadir

import (
	"fmt"
	"io"
	"os"

	"github.com/gofrs/flock"
)

// Lock makes the folder if it is missing, and keeps a second serve out of it until the result is closed.
// The system frees the lock when the process ends, however it ends.
func (d Dir) Lock() (io.Closer, error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(d.lockFile())
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another `linkledger serve`; "+
			"stop that one, or pass another --data-dir", d)
	}
	return lock, nil
}
