package dashboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// The feed lists each owner's events in the order of the log, so that following them costs nothing for other owners'.
// An event has a row for whoever owns its link just after it. One that changes the owner has a row for the old one too.
const feedSchema = `CREATE TABLE %s (
	party %s NOT NULL, commit_position BIGINT NOT NULL, prepare_position BIGINT NOT NULL,
	link_code TEXT NOT NULL, revision BIGINT NOT NULL, PRIMARY KEY (party, commit_position, prepare_position))`

func (t *Tables) feed() string { return "dashboard_feed" + t.suffix }

// A FeedEntry says where the log has one of a link's events.
type FeedEntry struct {
	Position eventstore.Position
	Code     domain.Code
	Revision domain.Revision
}

type feedRow struct {
	party domain.OwnerID
	FeedEntry
}

// feedRowsOf gives the rows for one step of a link.
func feedRowsOf(before, after domain.Link, at eventstore.Position) []feedRow {
	entry := FeedEntry{Position: at, Code: after.Code, Revision: after.Revision}
	if before.Exists() && before.Owner != after.Owner {
		return []feedRow{{before.Owner, entry}, {after.Owner, entry}}
	}
	return []feedRow{{after.Owner, entry}}
}

func (t *Tables) putFeed(ctx context.Context, tx *sql.Tx, rows []feedRow) error {
	for part := range slices.Chunk(rows, rowsPerStatement) {
		var args arguments
		tuples := make([]string, len(part))
		for i, row := range part {
			tuples[i] = fmt.Sprintf("(%s, %d, %d, %s, %d)", args.add(string(row.party)),
				row.Position.Commit, row.Position.Prepare, args.add(string(row.Code)), row.Revision)
		}
		insert := "INSERT INTO " + t.feed() + " VALUES " + strings.Join(tuples, ", ")
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return err
		}
	}
	return nil
}

// A Feed is part of the feeds of some owners, merged.
type Feed struct {
	Entries []FeedEntry
	// Through is how far the tables have come. If that is before the position that was asked for, the rest is empty.
	Through eventstore.Position
	// Began has the position of each owner's first entry, if it has any.
	Began map[domain.OwnerID]eventstore.Position
}

// Feed gives the first limit entries of some owners that follow a position, each once. It does not wait for the tables.
func (q *Queries) Feed(
	ctx context.Context, owners []domain.OwnerID, after eventstore.Position, limit int,
) (Feed, error) {
	progress, err := q.tables.Progress(ctx)
	feed := Feed{Through: progress.Bookmark.Position, Began: map[domain.OwnerID]eventstore.Position{}}
	if err != nil || feed.Through.Before(after) {
		return feed, err
	}
	// The tables move on between the queries. With one end for them all, no owner's entry can overtake another's.
	end := feed.Through
	for _, owner := range owners {
		first, err := q.tables.readFeed(ctx, owner, eventstore.Position{}, feed.Through, 1)
		if err != nil {
			return Feed{}, err
		}
		if len(first) == 0 {
			continue
		}
		feed.Began[owner] = first[0].Position
		entries, err := q.tables.readFeed(ctx, owner, after, end, limit)
		if err != nil {
			return Feed{}, err
		}
		feed.Entries = mergeEntries(feed.Entries, entries, limit)
		if len(feed.Entries) == limit {
			end = feed.Entries[limit-1].Position
		}
	}
	progress, err = q.tables.Progress(ctx)
	if err == nil && progress.Bookmark.Position.Before(feed.Through) {
		err = unavailable(errors.New("it was emptied while it was being read"))
	}
	return feed, err
}

func (t *Tables) readFeed(
	ctx context.Context, owner domain.OwnerID, after, through eventstore.Position, limit int,
) ([]FeedEntry, error) {
	query := fmt.Sprintf(`SELECT commit_position, prepare_position, link_code, revision FROM %s WHERE party = $1
		AND (commit_position, prepare_position) > ($2, $3) AND (commit_position, prepare_position) <= ($4, $5)
		ORDER BY commit_position, prepare_position LIMIT %d`, t.feed(), limit)
	rows, err := t.db.QueryContext(ctx, query, string(owner),
		int64(after.Commit), int64(after.Prepare), int64(through.Commit), int64(through.Prepare))
	if err != nil {
		return nil, unavailable(err)
	}
	entries, err := sqldb.Collect(rows, func(rows *sql.Rows, entry *FeedEntry) error {
		return rows.Scan(&entry.Position.Commit, &entry.Position.Prepare, &entry.Code, &entry.Revision)
	})
	return entries, unavailable(err)
}

// mergeEntries gives the first limit entries of two lists, each once.
func mergeEntries(a, b []FeedEntry, limit int) []FeedEntry {
	entries := slices.Concat(a, b)
	slices.SortFunc(entries, func(x, y FeedEntry) int { return x.Position.Compare(y.Position) })
	entries = slices.Compact(entries)
	return entries[:min(len(entries), limit)]
}
