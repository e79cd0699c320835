// Package reserve holds back some of the data disk, in a file, so that takedowns can be recorded when the disk is full.
//
// The file is cut shorter only for a write that has just failed for want of room, a little at a time, and takes back
// what that write left over. So whatever filled the disk gets almost none of it. All other writes are refused while the
// disk is full, which is judged by the free space and the reserve together: using the reserve never lets them in.
package reserve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/datadir"
	"linkledger/internal/sqldb"
)

const (
	// fullSize is the reserve's size, unless that would be more than an eighth of the disk.
	fullSize = 64 << 20
	// startRoom is enough for the files that SQLite makes when the stores are opened.
	startRoom = 512 << 10
	// leftFree is what the reserve never takes: room for the side table's journal and a signed checkpoint.
	leftFree = 32 << 10
	// firstRelease is room for a few commits. It doubles after every few tries, for a large batch.
	firstRelease     = 256 << 10
	triesPerDoubling = 4
	maxTries         = 16
	// growStep bounds how far free space and the reserve can be seen to disagree while the file grows.
	growStep = 1 << 20

	watchInterval = time.Second
)

// A Reserve is the room held back in one data folder. Only the process that holds the folder's lock may use it.
// It is safe for concurrent use.
type Reserve struct {
	dir  string
	size int64
	// openedWithoutRoom means that Open could not free enough for the stores.
	openedWithoutRoom bool
	// held is the file's length.
	held atomic.Int64

	// mu guards changes to the file.
	mu sync.Mutex
}

// Open finds the folder's reserve, which Run makes if there is none. If the disk is full, it frees enough to open the
// stores.
func Open(dir string) (*Reserve, error) {
	_, total, err := diskSpace(dir)
	if err != nil {
		return nil, fmt.Errorf("measure the disk of %s: %w", dir, err)
	}
	r := &Reserve{dir: dir, size: min(fullSize, total/8)}
	if err := r.findFile(); err != nil {
		return nil, err
	}
	r.release(startRoom, 0)
	// Freed room comes in whole blocks, so it may be a little short of what was asked for.
	r.openedWithoutRoom = r.Status().Free < startRoom/2
	return r, nil
}

func (r *Reserve) findFile() error {
	info, err := os.Stat(r.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if hasHoles(info) {
		// A copy of the folder can have the file's length without its blocks.
		return os.Truncate(r.path(), 0)
	}
	r.held.Store(info.Size())
	return nil
}

// OpenedWithoutRoom reports whether the disk was full at the start, with no reserve to use. SQLite may then have had
// no room for the files through which processes share a database, and keeps other processes out until it is closed.
func (r *Reserve) OpenedWithoutRoom() bool { return r.openedWithoutRoom }

// CloseWhenRoom closes a channel once the disk is no longer full, unless the context ends first.
func (r *Reserve) CloseWhenRoom(ctx context.Context, hasRoom chan<- struct{}) {
	for r.Status().Full {
		select {
		case <-time.After(watchInterval):
		case <-ctx.Done():
			return
		}
	}
	close(hasRoom)
}

func (r *Reserve) path() string { return datadir.Dir(r.dir).Reserve() }

// margin is the free space below which the disk counts as full. Writes that are under way by then can finish in it.
func (r *Reserve) margin() int64 { return r.size / 4 }

// A Status describes the disk at one moment.
type Status struct {
	// Free is what any program may use. Held is what is left of the reserve, whose whole is Size.
	Free, Held, Size int64
	// Full means that only takedowns are written.
	Full bool
}

// Status measures the disk. One that cannot be measured does not count as full, so writes to it are still tried.
func (r *Reserve) Status() Status {
	status := Status{Held: r.held.Load(), Size: r.size}
	free, _, err := diskSpace(r.dir)
	if err == nil {
		status.Free = free
		status.Full = free+status.Held < r.size+r.margin()
	}
	return status
}

// CheckRoom fails with eventstore.ErrDiskFull while only takedowns may be written.
func (r *Reserve) CheckRoom() error {
	if r.Status().Full {
		return eventstore.ErrDiskFull
	}
	return nil
}

// writeWithReserve runs a write that is safe to repeat. While the write fails for want of room, more of the reserve is
// released for it, until only floor bytes are left.
func (r *Reserve) writeWithReserve(floor int64, write func() error) error {
	err := write()
	if !sqldb.IsDiskFull(err) {
		return err
	}
	for try := 0; try < maxTries && sqldb.IsDiskFull(err); try++ {
		if !r.release(firstRelease<<(try/triesPerDoubling), floor) {
			break
		}
		err = write()
	}
	_ = r.refill() // Run tries again, and reports a failure.
	if sqldb.IsDiskFull(err) {
		return fmt.Errorf("%w, and the reserve is used up: %s", eventstore.ErrDiskFull, err.Error())
	}
	return err
}

// release shortens the file until wanted bytes of the disk are free, but not below floor bytes.
// It reports whether a write that failed is worth trying again.
func (r *Reserve) release(wanted, floor int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := r.Status()
	if status.Free >= wanted {
		return true
	}
	length := max(status.Held-(wanted-status.Free), floor)
	if length >= status.Held || os.Truncate(r.path(), length) != nil {
		return false
	}
	r.held.Store(length)
	return true
}

// refill grows the file as far towards its size as the disk allows. That may take room which was
// released for a write still under way, and the write then asks again. Waiting for it would leave the room open to
// others for as long as the slowest follower takes.
func (r *Reserve) refill() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	file, err := os.OpenFile(r.path(), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		r.held.Store(0)
		return err
	}
	return errors.Join(r.grow(file), file.Close())
}

func (r *Reserve) grow(file *os.File) error {
	for {
		// The file says how much is held, since someone in need of room may have removed it.
		info, err := file.Stat()
		if err != nil {
			return err
		}
		r.held.Store(info.Size())
		status := r.Status()
		step := min(growStep, r.size-status.Held, status.Free-leftFree)
		if step <= 0 {
			return nil
		}
		if err := allocate(file, status.Held, step); err != nil {
			return err
		}
	}
}

// Run makes the reserve, and makes it whole again whenever there is room, until the context ends.
func (r *Reserve) Run(ctx context.Context, logger *slog.Logger) {
	wasFull := false
	wasFailing := false
	for {
		err := r.refill()
		if err != nil && !wasFailing {
			logger.WarnContext(ctx, "cannot make the reserve for takedowns whole, and will keep trying", "error", err)
		}
		wasFailing = err != nil
		status := r.Status()
		if status.Full && !wasFull {
			logger.ErrorContext(ctx, "the data disk is full; only visits and takedowns go on", "folder", r.dir)
		}
		if wasFull && !status.Full {
			logger.InfoContext(ctx, "the data disk has room again", "folder", r.dir)
		}
		wasFull = status.Full
		select {
		case <-time.After(watchInterval):
		case <-ctx.Done():
			return
		}
	}
}
