package dashboard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// patience is how long a query waits for the tables to reach the head of the log.
const patience = 2 * time.Second

// A Log says where the log ends.
type Log interface {
	Head(ctx context.Context) (eventstore.Position, error)
}

// Queries read the tables. They first wait for them to catch up, so that a client sees its own earlier writes.
type Queries struct {
	tables *Tables
	log    Log
}

// NewQueries makes Queries.
func NewQueries(tables *Tables, log Log) *Queries { return &Queries{tables: tables, log: log} }

// A Filter picks links. Its zero parts match all.
type Filter struct {
	Owner  domain.OwnerID
	Status domain.Status
	Tag    domain.Tag
	// ExternalID goes with an Owner.
	ExternalID domain.ExternalID
	// ShortDomain picks the links whose short URLs are on it.
	ShortDomain domain.ShortDomainName
	// Domain picks the links with any destination on it or its subdomains.
	Domain domain.Domain
	// Search is words that must all be in the code, path, destinations, title or tags, whatever their case and
	// accents.
	Search string
	// ShortURL makes one of those words match the link that it names, too. Only lists heed it.
	ShortURL ShortURLWord
	// EverLedTo picks links by any destination that they have had, purged links too.
	EverLedTo DestinationFilter
	// EverOwnedBy picks the links that an account or a team owns, once owned, made or retargeted.
	EverOwnedBy domain.OwnerID
	// OwnLinksOf is EverOwnedBy, and also picks the links that an account changed for a team.
	OwnLinksOf domain.AccountID
	// CreatedFrom is included and CreatedTo is not.
	CreatedFrom, CreatedTo time.Time
}

// A Page is part of a list.
type Page[T any] struct {
	Items []T
	// Next is the cursor of the page after, if there is one.
	Next string
	// Stale means that recent changes may be missing.
	Stale bool
}

// Links lists the links that a filter picks, newest first, judging expiry at now.
func (q *Queries) Links(
	ctx context.Context, filter Filter, cursorText string, limit int, now time.Time,
) (Page[domain.Link], error) {
	after, err := parseCursor(cursorText)
	if err != nil {
		return Page[domain.Link]{}, err
	}
	cursorOf := func(l domain.Link) string { return cursorAt(l.CreatedAt, string(l.Code)) }
	return readPage(ctx, q, limit, cursorOf, func() ([]domain.Link, error) {
		return q.tables.finder(filter, now).find(ctx, after, limit+1)
	})
}

// EachLink gives a job the links that a filter picks, in batches, including every one that existed when it was called.
func (q *Queries) EachLink(ctx context.Context, filter Filter, batchSize int, use func([]domain.Link) error) error {
	if err := q.requireCurrent(ctx); err != nil {
		return err
	}
	for after := (cursor{}); ; {
		links, err := q.tables.finder(filter, time.Now()).find(ctx, after, batchSize)
		if err != nil || len(links) == 0 {
			return err
		}
		last := links[len(links)-1]
		after = cursor{createdAt: last.CreatedAt.UnixMicro(), key: string(last.Code)}
		if err := use(links); err != nil {
			return err
		}
	}
}

// Count counts the links that a filter picks, purged ones aside, and how many of them are aliases.
func (q *Queries) Count(ctx context.Context, filter Filter) (links, aliases int, err error) {
	if _, err := q.Await(ctx); err != nil {
		return 0, 0, err
	}
	return q.tables.count(ctx, filter)
}

func (t *Tables) count(ctx context.Context, filter Filter) (links, aliases int, err error) {
	var args arguments
	query := fmt.Sprintf("SELECT count(*), coalesce(sum(custom), 0) FROM %s WHERE %s AND standing <> 'purged'",
		t.links(), t.conditions(&args, filter, indexedDomain, time.Now()))
	err = t.db.QueryRowContext(ctx, query, args...).Scan(&links, &aliases)
	return links, aliases, unavailable(err)
}

// readPage makes a page of what read gives: up to one item more than limit, which shows that another page follows.
func readPage[T any](
	ctx context.Context, q *Queries, limit int, cursorOf func(T) string, read func() ([]T, error),
) (Page[T], error) {
	current, err := q.Await(ctx)
	if err != nil {
		return Page[T]{}, err
	}
	items, err := read()
	if len(items) > limit {
		return Page[T]{Items: items[:limit], Next: cursorOf(items[limit-1]), Stale: !current}, nil
	}
	return Page[T]{Items: items, Stale: !current}, err
}

// requireCurrent is Await for a job that must miss nothing.
func (q *Queries) requireCurrent(ctx context.Context) error {
	current, err := q.Await(ctx)
	if err == nil && !current {
		return unavailable(errors.New("it is behind the log"))
	}
	return err
}

// Await waits briefly for the tables to hold everything written before the call, and reports whether they do.
func (q *Queries) Await(ctx context.Context) (bool, error) { return q.await(ctx, q.log.Head) }

// AwaitPosition is Await for the events up to a position.
func (q *Queries) AwaitPosition(ctx context.Context, position eventstore.Position) (bool, error) {
	return q.await(ctx, func(context.Context) (eventstore.Position, error) { return position, nil })
}

func (q *Queries) await(
	ctx context.Context, readHead func(context.Context) (eventstore.Position, error),
) (bool, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	head, headErr := readHead(waiting)
	for pause := time.Millisecond; ; pause = min(2*pause, 25*time.Millisecond) {
		progress, err := q.tables.Progress(ctx)
		switch {
		case err != nil:
			return false, err
		case headErr != nil || progress.Halted != "":
			// The tables will not be known to be current, but they can still give a stale answer.
			return false, nil
		case !progress.Bookmark.Position.Before(head):
			return true, nil
		}
		select {
		case <-time.After(pause):
		case <-waiting.Done():
			return false, nil
		}
	}
}
