package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// The moderation table has a row for every report, block and appeal that there has ever been, with when it was opened
// and when it was closed. The figures of transparency are counted from it. It holds nothing that a purge must remove.
const moderationSchema = `CREATE TABLE %s (
	kind TEXT NOT NULL, id %s NOT NULL, opened_at BIGINT NOT NULL,
	source TEXT NOT NULL, category TEXT NOT NULL, ground TEXT NOT NULL, automatic INTEGER NOT NULL,
	closed_at BIGINT, outcome TEXT, PRIMARY KEY (kind, id))`

const (
	blockKind kind = "block"
	// lifted is the outcome of a block.
	lifted = "lifted"
	// rowsPerStatement is small because SQLite's driver takes time for each pair of a statement's values.
	rowsPerStatement = 32
)

func (t *Tables) moderation() string { return "dashboard_moderation" + t.suffix }

func (t *Tables) createModeration(ctx context.Context, tx *sql.Tx) error {
	return execAll(ctx, tx,
		fmt.Sprintf(moderationSchema, t.moderation(), t.dialect.BytewiseText()),
		createIndex("opened", t.moderation(), "(opened_at)"),
		createIndex("closed", t.moderation(), "(closed_at) WHERE closed_at IS NOT NULL"),
	)
}

// An opening is the filing of a report or an appeal, or the making of a block.
type opening struct {
	kind      kind
	id        string
	at        int64
	source    domain.BlockSource
	category  domain.ReportCategory
	ground    domain.Ground
	automatic int
}

// A closing is the end of a report or an appeal, or the lifting of a block.
type closing struct {
	kind    kind
	id      string
	at      int64
	outcome string
}

// moderationChanges are what a batch of events does to the table.
type moderationChanges struct {
	openings []opening
	closings []closing
}

// isModeration saves decoding the many events that moderationChanges.add would pass over.
func isModeration(eventType domain.EventType) bool {
	switch eventType {
	case domain.ReportFiled{}.Type(), domain.ReportDecided{}.Type(),
		domain.LinkBlocked{}.Type(), domain.LinkUnblocked{}.Type(),
		domain.AppealFiled{}.Type(), domain.AppealDecided{}.Type():
		return true
	}
	return false
}

func (c *moderationChanges) add(event eventstore.Event) {
	at := event.Time.UnixMicro()
	// An ID is unique only in its stream: a sweep's block has the same one on every link.
	stream := string(event.Stream) + " "
	switch e := event.Body.(type) {
	case domain.ReportFiled:
		filed := opening{kind: reportKind, id: stream, at: at, source: e.Source, category: e.Category.OrOther()}
		c.openings = append(c.openings, filed)
	case domain.ReportDecided:
		c.closings = append(c.closings, closing{kind: reportKind, id: stream, at: at, outcome: string(e.Outcome)})
	case domain.LinkBlocked:
		made := opening{kind: blockKind, id: stream + string(e.BlockID), at: at, source: e.Source, ground: e.Ground}
		if e.Automatic {
			made.automatic = 1
		}
		c.openings = append(c.openings, made)
	case domain.LinkUnblocked:
		for _, id := range e.BlockIDs {
			c.closings = append(c.closings, closing{kind: blockKind, id: stream + string(id), at: at, outcome: lifted})
		}
	case domain.AppealFiled:
		c.openings = append(c.openings, opening{kind: appealKind, id: string(e.AppealID), at: at})
	case domain.AppealDecided:
		ended := closing{kind: appealKind, id: string(e.AppealID), at: at, outcome: string(e.Outcome)}
		c.closings = append(c.closings, ended)
	}
}

func (t *Tables) applyToModeration(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	var changes moderationChanges
	for _, record := range records {
		if !isModeration(record.Type) {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return err
		}
		changes.add(event)
	}
	for openings := range slices.Chunk(changes.openings, rowsPerStatement) {
		if err := t.putOpenings(ctx, tx, openings); err != nil {
			return err
		}
	}
	for closings := range slices.Chunk(changes.closings, rowsPerStatement) {
		if err := t.putClosings(ctx, tx, closings); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tables) putOpenings(ctx context.Context, tx *sql.Tx, openings []opening) error {
	var args arguments
	rows := make([]string, len(openings))
	for i, o := range openings {
		rows[i] = fmt.Sprintf("(%s, %s, %d, %s, %s, %s, %d)", args.add(string(o.kind)), args.add(o.id), o.at,
			args.add(string(o.source)), args.add(string(o.category)), args.add(string(o.ground)), o.automatic)
	}
	insert := "INSERT INTO " + t.moderation() + " (kind, id, opened_at, source, category, ground, automatic) VALUES " +
		strings.Join(rows, ", ") + " ON CONFLICT DO NOTHING"
	_, err := tx.ExecContext(ctx, insert, args...)
	return err
}

// putClosings passes over a block that was lifted without having been made, as when a reviewer is ahead of a job.
func (t *Tables) putClosings(ctx context.Context, tx *sql.Tx, closings []closing) error {
	var args arguments
	rows := make([]string, len(closings))
	for i, c := range closings {
		rows[i] = fmt.Sprintf("(%s, %s, %d, %s)", args.add(string(c.kind)), args.add(c.id), c.at, args.add(c.outcome))
	}
	// Both databases name the columns of VALUES in this way.
	update := "UPDATE " + t.moderation() + " SET closed_at = closing.column3, outcome = closing.column4" +
		" FROM (VALUES " + strings.Join(rows, ", ") + ") AS closing" +
		" WHERE kind = closing.column1 AND id = closing.column2 AND outcome IS NULL"
	_, err := tx.ExecContext(ctx, update, args...)
	return err
}
