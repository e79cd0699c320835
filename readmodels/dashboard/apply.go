package dashboard

import (
	"context"
	"database/sql"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// Apply commits the records' rows and the bookmark together, if the tables are still at from.
func (t *Tables) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	return sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error { return t.apply(ctx, tx, from, records) })
}

func (t *Tables) apply(ctx context.Context, tx *sql.Tx, from eventstore.Bookmark, records []eventstore.Record) error {
	to := from
	if len(records) > 0 {
		to = records[len(records)-1].Bookmark()
	}
	// This comes first because it also takes the lock that keeps other workers out.
	const advance = `UPDATE dashboard_progress SET checkpoint = $1
		WHERE suffix = $2 AND source = $3 AND checkpoint = $4`
	result, err := tx.ExecContext(ctx, advance, to.Text(), t.suffix, t.source, from.Text())
	if err != nil {
		return err
	}
	advanced, err := result.RowsAffected()
	if err != nil {
		return err
	}
	if advanced == 0 {
		return eventstore.ErrBookmarkMoved
	}
	if err := t.applyToLinks(ctx, tx, records); err != nil {
		return err
	}
	if err := t.applyToModeration(ctx, tx, records); err != nil {
		return err
	}
	if err := t.applyToNotices(ctx, tx, records); err != nil {
		return err
	}
	if err := t.applyToHolds(ctx, tx, records); err != nil {
		return err
	}
	return t.applyToEntries(ctx, tx, records)
}

// applyToLinks works out the next rows while the database takes the last, since each is about half of the work.
func (t *Tables) applyToLinks(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	identify := func(link domain.Link) (domain.Code, domain.Revision) { return link.Code, link.Revision }
	selectByKey := "SELECT state FROM " + t.links() + " WHERE code"
	changes, err := changesIn(ctx, tx, t.readLinks, selectByKey, records, eventstore.Stream.Link, identify)
	if err != nil {
		return err
	}
	// There is room for every chunk, so the goroutine ends even if this returns early.
	chunks := make(chan linkChunk, len(changes)/chunkSize+1)
	go func() {
		defer close(chunks)
		for part := range slices.Chunk(changes, chunkSize) {
			chunks <- t.chunkOf(part)
		}
	}()
	var reworded []domain.Code
	var added int
	for chunk := range chunks {
		if chunk.err != nil {
			return chunk.err
		}
		if err := t.putAppeals(ctx, tx, chunk.appealed); err != nil {
			return err
		}
		if err := t.dialect.Unindex(ctx, tx, t.links(), chunk.reworded); err != nil {
			return err
		}
		if err := t.dialect.PutLinks(ctx, tx, t.links(), chunk.rows); err != nil {
			return err
		}
		if err := t.putFormer(ctx, tx, chunk.erased, chunk.former); err != nil {
			return err
		}
		if err := t.putOtherHosts(ctx, tx, chunk.hosts); err != nil {
			return err
		}
		if err := t.putLabels(ctx, tx, chunk.labels); err != nil {
			return err
		}
		if err := t.putFeed(ctx, tx, chunk.feed); err != nil {
			return err
		}
		if err := t.putTags(ctx, tx, chunk.tags); err != nil {
			return err
		}
		if err := t.putTies(ctx, tx, chunk.ties); err != nil {
			return err
		}
		if err := t.moveNotices(ctx, tx, chunk.transferred); err != nil {
			return err
		}
		reworded = append(reworded, chunk.reworded...)
		added += chunk.added
	}
	return t.dialect.Index(ctx, tx, t.links(), reworded, added)
}

const chunkSize = 250

// A linkChunk is the rows of up to chunkSize links, and those of the links that have appeals.
type linkChunk struct {
	rows     []Row
	former   []formerDestination
	hosts    hostChanges
	labels   labelChanges
	feed     []feedRow
	tags     tagChanges
	appealed []domain.Link
	// erased are the links whose former destinations go, before the new ones are put in.
	erased []domain.Code
	// ties are those that are new. transferred are the links that have another owner than before.
	ties        []tie
	transferred []domain.Code
	// added counts the links that are new. reworded are those of the rest whose words or tags have changed.
	added    int
	reworded []domain.Code
	err      error
}

func (t *Tables) chunkOf(changes []change[domain.Link]) linkChunk {
	chunk := linkChunk{rows: make([]Row, len(changes)), tags: tagChanges{}}
	for i, changed := range changes {
		evolved, err := t.evolveLink(changed)
		link := evolved.link
		if err == nil {
			chunk.rows[i], err = t.rowOf(link)
		}
		if err != nil {
			return linkChunk{err: err}
		}
		chunk.rows[i].IssuedAt = evolved.issuedAt
		chunk.former = append(chunk.former, evolved.former...)
		chunk.labels.added = append(chunk.labels.added, evolved.labels.added...)
		chunk.labels.cleared = append(chunk.labels.cleared, evolved.labels.cleared...)
		if link.Erasure.Revision != changed.state.Erasure.Revision {
			chunk.erased = append(chunk.erased, link.Code)
		}
		chunk.feed = append(chunk.feed, evolved.feed...)
		chunk.tags.add(changed.state, link)
		chunk.hosts.add(changed.state, link)
		chunk.ties = append(chunk.ties, newTies(changed.state, link)...)
		if changed.state.Exists() && changed.state.Owner != link.Owner {
			chunk.transferred = append(chunk.transferred, link.Code)
		}
		if before := changed.state; !before.Exists() {
			chunk.added++
		} else if !hasSameWords(before, link) {
			chunk.reworded = append(chunk.reworded, link.Code)
		}
		if len(link.Appeals) > 0 {
			chunk.appealed = append(chunk.appealed, link)
		}
	}
	return chunk
}
