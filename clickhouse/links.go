package clickhouse

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Links is the projection behind the views of links, of their moderation and of their owners. ClickHouse has no
// transactions, so two workers may both apply a batch. That is harmless: writing a row again changes nothing, and the
// bookmark follows the rows.
type Links struct {
	db    *Database
	log   eventstore.StreamReader
	epoch domain.Epoch
	// draft names a generation that is being built. It is empty for whichever is live.
	draft string
	// adopt allows the first call to take the views over from another log.
	adopt atomic.Bool
}

// Links gives the live projection of a log. A worker adopts views that show another log, by starting them again.
func (d *Database) Links(epoch domain.Epoch, log eventstore.StreamReader, adopt bool) *Links {
	links := &Links{db: d, log: log, epoch: epoch}
	links.adopt.Store(adopt)
	return links
}

// generation names the rows to work on. It starts a generation if the views are empty, or may be adopted.
func (l *Links) generation(ctx context.Context) (string, error) {
	if l.draft != "" {
		return l.draft, nil
	}
	var generation, epoch string
	err := l.db.conn.QueryRow(ctx, "SELECT argMax(generation, at), argMax(epoch, at) FROM link_generations").
		Scan(&generation, &epoch)
	switch {
	case err != nil:
		return "", err
	case epoch == string(l.epoch):
		l.adopt.Store(false)
		return generation, nil
	case epoch == "" || l.adopt.Load():
		// Workers that start together choose the same name.
		return string(l.epoch), l.makeLive(ctx, string(l.epoch))
	}
	return "", errors.New(
		"its links come from another log; starting a worker, or `projections rebuild analytics`, replaces them",
	)
}

func (l *Links) makeLive(ctx context.Context, generation string) error {
	return l.db.conn.Exec(
		ctx, "INSERT INTO link_generations (generation, epoch) SELECT ?, ?", generation, string(l.epoch),
	)
}

// inGeneration runs work on the generation, with its progress.
func (l *Links) inGeneration(
	ctx context.Context, work func(generation string, progress eventstore.Progress) error,
) error {
	return l.db.use(ctx, func() error {
		generation, err := l.generation(ctx)
		if err != nil {
			return err
		}
		const query = "SELECT argMax(checkpoint, at), argMax(halted, at) FROM link_progress WHERE generation = ?"
		var bookmark string
		var progress eventstore.Progress
		err = l.db.conn.QueryRow(ctx, query, generation).Scan(&bookmark, &progress.Halted)
		if err == nil {
			progress.Bookmark, err = eventstore.ParseBookmark(bookmark)
		}
		if err != nil {
			return err
		}
		return work(generation, progress)
	})
}

func (l *Links) save(ctx context.Context, generation string, progress eventstore.Progress) error {
	return l.db.insert(
		ctx, "link_progress (generation, checkpoint, halted)", []string{generation}, []string{progress.Bookmark.Text()},
		[]string{progress.Halted},
	)
}

// Progress gives the bookmark.
func (l *Links) Progress(ctx context.Context) (progress eventstore.Progress, err error) {
	err = l.inGeneration(ctx, func(_ string, stored eventstore.Progress) error {
		progress = stored
		return nil
	})
	return progress, err
}

// Halt records why the projection cannot follow the log.
func (l *Links) Halt(ctx context.Context, reason string) error {
	return l.inGeneration(ctx, func(generation string, progress eventstore.Progress) error {
		if progress.Halted == reason {
			return nil
		}
		return l.save(ctx, generation, eventstore.Progress{Bookmark: progress.Bookmark, Halted: reason})
	})
}

// Apply writes the records' rows, and then the bookmark.
func (l *Links) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	rows, err := changesOf(ctx, l.log, records)
	if err != nil {
		return err
	}
	moved := false
	err = l.inGeneration(ctx, func(generation string, progress eventstore.Progress) error {
		// A generation that has just replaced another may be behind it, and must not be skipped ahead.
		moved = progress.Bookmark != from
		if moved {
			return nil
		}
		if err := l.db.insertChanges(ctx, generation, rows); err != nil {
			return err
		}
		return l.save(ctx, generation, eventstore.Progress{Bookmark: records[len(records)-1].Bookmark()})
	})
	if moved {
		return eventstore.ErrBookmarkMoved
	}
	return err
}

// A Draft is a second generation of rows, which the views do not show yet.
type Draft struct {
	*Links
}

// NewDraft starts an empty draft.
func (l *Links) NewDraft(context.Context) (Draft, error) {
	return Draft{&Links{db: l.db, log: l.log, epoch: l.epoch, draft: rand.Text()}}, nil
}

// Finish has nothing to do.
func (Draft) Finish(context.Context) error { return nil }

// Switch points the views at the draft, and drops every other generation, with the drafts of any other rebuilds.
func (d Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, readRemaining func(context.Context) ([]eventstore.Record, error),
) error {
	from, err := eventstore.ApplyRemaining(ctx, from, readRemaining, d.Apply)
	if err != nil {
		return err
	}
	return d.inGeneration(ctx, func(_ string, progress eventstore.Progress) error {
		if progress.Bookmark != from {
			return eventstore.ErrBookmarkMoved
		}
		if err := d.makeLive(ctx, d.draft); err != nil {
			return err
		}
		return d.dropOthers(ctx)
	})
}

func (d Draft) dropOthers(ctx context.Context) error {
	// Empty their bookmarks first, so that a generation whose rows have been dropped is never taken to be complete.
	const emptyBookmarks = `INSERT INTO link_progress (generation)
		SELECT DISTINCT generation FROM link_progress WHERE generation != ?`
	if err := d.db.conn.Exec(ctx, emptyBookmarks, d.draft); err != nil {
		return err
	}
	// Each drop waits for the queries under way, so they all wait together.
	var drops errgroup.Group
	for _, table := range projectedTables {
		others := "SELECT DISTINCT toString(generation) FROM " + table + " WHERE generation != ?"
		drops.Go(func() error { return d.db.dropPartitions(ctx, table, others, d.draft) })
	}
	return drops.Wait()
}

// MarkCurrent does nothing, since this model keeps no watermark.
func (*Links) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }

// BatchSize is how many records a rebuild applies at once.
func (Draft) BatchSize() int { return 2000 }
