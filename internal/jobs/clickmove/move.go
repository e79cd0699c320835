package clickmove

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
)

const (
	firstPause = 250 * time.Millisecond
	maxPause   = 30 * time.Second
	// verifyBatch is how many links' totals are asked for at a time.
	verifyBatch = 500
)

// A Target is the store that clicks are moved to.
type Target interface {
	clicks.Importer
	// StoredTallies gives, for each total, the figures that the store has under its key.
	StoredTallies(ctx context.Context, totals []clicks.Total) ([]clicks.Tally, error)
}

// Config is what a Move needs.
type Config struct {
	// Path is the SQLite click file, which need not exist.
	Path     string
	Into     Target
	Register Register
	// CheckLog gives clicks.ErrOtherLog for a store that is not this log's.
	CheckLog func(context.Context, clicks.IdentifiedStore) error
	// Lock keeps out every other process that could write to the file, or move it. It fails if one is there.
	Lock   func() (io.Closer, error)
	Logger *slog.Logger
}

// A Move takes the clicks of a SQLite file to ClickHouse. It copies them, checks the copy, and only then deletes
// the file. Copying again changes nothing, so after a crash it starts over, and until the end the file is whole.
type Move struct {
	config   Config
	pending  atomic.Bool
	otherLog atomic.Bool
}

// New makes a Move, which is pending if the file is there.
func New(config Config) *Move {
	move := &Move{config: config}
	move.pending.Store(move.fileExists())
	return move
}

func (m *Move) fileExists() bool {
	_, err := os.Stat(m.config.Path)
	return err == nil
}

// HoldsClicks is a clicks.Backlog: it is true until the move has ended.
func (m *Move) HoldsClicks(context.Context) bool { return m.pending.Load() }

// FoundOtherLog reports whether the file was left alone because it is another log's.
func (m *Move) FoundOtherLog() bool { return m.otherLog.Load() }

// Run tries until the clicks are moved or the context ends.
func (m *Move) Run(ctx context.Context) {
	logger := m.config.Logger.With("file", m.config.Path)
	for pause := firstPause; m.fileExists(); pause = min(2*pause, maxPause) {
		err := m.try(ctx)
		switch {
		case err == nil:
			logger.InfoContext(ctx, "the clicks of the data folder are now in ClickHouse")
			m.pending.Store(false)
			return
		case errors.Is(err, errOtherLogsFile):
			logger.WarnContext(ctx, "a click file is not moved to ClickHouse", "error", err)
			m.otherLog.Store(true)
			m.pending.Store(false)
			return
		case pause == firstPause && ctx.Err() == nil, pause == maxPause:
			logger.WarnContext(ctx, "moving clicks to ClickHouse failed, and will be tried again", "error", err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
	m.pending.Store(false)
}

// errOtherLogsFile means that the click file belongs to another log, which ends the move. clicks.ErrOtherLog cannot
// say this: a ClickHouse of another log gives that too, and is an outage to wait out.
var errOtherLogsFile = errors.New("it is left as it is")

func (m *Move) try(ctx context.Context) (err error) {
	lock, err := m.config.Lock()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	if !m.fileExists() {
		return nil // Another process has just moved it.
	}
	from, err := sqliteclicks.Open(ctx, m.config.Path)
	if err != nil {
		return err
	}
	overlapping, err := m.checkAndCopy(ctx, from)
	if err := errors.Join(err, from.Close()); err != nil {
		return err
	}
	// The register is cleared before the file goes. A crash in between leaves a file that is copied again. In the
	// other order it would leave an entry in the register that nothing would ever clear.
	if err := m.config.Register.ForgetElsewhere(ctx); err != nil {
		return err
	}
	return m.retireFile(ctx, overlapping)
}

// retireFile deletes the file, or sets it aside if it may have clicks that ClickHouse does not count.
func (m *Move) retireFile(ctx context.Context, overlapping overlap) error {
	// The saved overlap goes first, so that it is never mistaken for the overlap of a later click file.
	if err := os.Remove(m.overlapPath()); err != nil {
		return err
	}
	kept := m.config.Path + ".moved-" + time.Now().UTC().Format("20060102T150405")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		var err error
		if overlapping.Unsure {
			err = os.Rename(m.config.Path+suffix, kept+suffix)
		} else {
			err = os.Remove(m.config.Path + suffix)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if overlapping.Unsure {
		m.config.Logger.WarnContext(ctx, "ClickHouse had daily totals that may be those of the click file, "+
			"so of each pair only the larger counts, and the file is kept", "file", kept)
	}
	return nil
}

// checkAndCopy checks that the file is this log's, copies its clicks, and checks the copy.
func (m *Move) checkAndCopy(ctx context.Context, from *sqliteclicks.Store) (overlap, error) {
	err := m.config.CheckLog(ctx, from)
	if errors.Is(err, clicks.ErrOtherLog) {
		return overlap{}, fmt.Errorf("%w, because %w", errOtherLogsFile, err)
	}
	if err != nil {
		return overlap{}, err
	}
	if err := m.config.Register.record(ctx, SQLite); err != nil {
		return overlap{}, err
	}
	overlapping, err := m.findOverlap(ctx, from)
	if err != nil {
		return overlap{}, err
	}
	copied, err := copyClicks(ctx, from, m.config.Into)
	if err != nil || len(copied) == 0 {
		return overlapping, err
	}
	if len(overlapping.Sums) > 0 {
		if err := m.config.Into.AddTotals(ctx, overlapping.Sums); err != nil {
			return overlap{}, err
		}
	}
	if err := verify(ctx, copied, m.config.Into); err != nil {
		return overlap{}, err
	}
	return overlapping, m.config.Register.record(ctx, ClickHouse)
}

// copyClicks copies every click and daily total. It gives how many people's clicks each link had.
func copyClicks(ctx context.Context, from clicks.Exporter, into clicks.Importer) (map[domain.Code]int64, error) {
	copied := map[domain.Code]int64{}
	count := func(kind clicks.TotalKey, number int64) {
		if !kind.IsPeoples() {
			number = 0
		}
		copied[kind.Code] += number
	}
	filler := clicks.NewFiller(into)
	err := from.Export(ctx,
		func(boundary time.Time) error { return filler.SetBoundary(ctx, boundary) },
		func(total clicks.Total) error {
			count(total.TotalKey, total.Count)
			return filler.AddTotal(ctx, total)
		},
		func(click clicks.Click) error {
			count(click.TotalKey(), 1)
			return filler.AddClick(ctx, click)
		})
	if err != nil {
		return nil, err
	}
	return copied, filler.Finish(ctx)
}

// verify checks that no link has fewer clicks than were copied. It may have more, since counting goes on.
func verify(ctx context.Context, copied map[domain.Code]int64, store clicks.Store) error {
	for codes := range slices.Chunk(slices.Sorted(maps.Keys(copied)), verifyBatch) {
		totals, err := store.Totals(ctx, codes)
		if err != nil {
			return err
		}
		for _, code := range codes {
			if totals[code] < copied[code] {
				return fmt.Errorf("ClickHouse has %d of the %d clicks of %s", totals[code], copied[code], code)
			}
		}
	}
	return nil
}
