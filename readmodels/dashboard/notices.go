package dashboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

const (
	noticeKind kind = "notice"
	// isNotice is written out, so that the planner can match it with the index of notices.
	isNotice = "kind = '" + string(noticeKind) + "'"
)

// applyToNotices adds an entry for each notice. It comes after the links' rows, from which it takes the owners.
func (t *Tables) applyToNotices(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	var notices []domain.Notice
	for _, record := range records {
		notice, found, err := eventstore.DecodeNotice(record)
		if err != nil {
			return err
		}
		if found {
			notices = append(notices, notice)
		}
	}
	// A sweep makes a notice for each link, so they are inserted many at a time.
	const perStatement = 50
	for chunk := range slices.Chunk(notices, perStatement) {
		if err := t.insertNotices(ctx, tx, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tables) insertNotices(ctx context.Context, tx *sql.Tx, notices []domain.Notice) error {
	var args arguments
	rows := make([]string, len(notices))
	for i, notice := range notices {
		state, err := json.Marshal(notice)
		if err != nil {
			return err
		}
		rows[i] = fmt.Sprintf("('%s', %s, %s, '', %s, (SELECT owner FROM %s WHERE code = %s), '', '', %s)",
			noticeKind, args.add(notice.ID()), args.add(notice.At.UnixMicro()), args.add(string(notice.Code)),
			t.links(), args.add(string(notice.Code)), args.add(string(state)))
	}
	const columns = " (kind, id, created_at, status, code, owner, domain, blocks, state)"
	_, err := tx.ExecContext(ctx, "INSERT INTO "+t.entries()+columns+" VALUES "+strings.Join(rows, ", "), args...)
	return err
}

// moveNotices gives the notices of some links to those links' present owners.
func (t *Tables) moveNotices(ctx context.Context, tx *sql.Tx, codes []domain.Code) error {
	if len(codes) == 0 {
		return nil
	}
	var args arguments
	// No index covers an expression, so the planner keeps to the index of codes.
	update := fmt.Sprintf(`UPDATE %[1]s SET owner = (SELECT owner FROM %[2]s AS links WHERE links.code = %[1]s.code)
		WHERE code IN (%[3]s) AND kind || '' = '%[4]s'`, t.entries(), t.links(), addAll(&args, codes), noticeKind)
	_, err := tx.ExecContext(ctx, update, args...)
	return err
}

// Notices lists an owner's notices, newest first.
func (q *Queries) Notices(
	ctx context.Context, owner domain.OwnerID, cursorText string, limit int,
) (Page[domain.Notice], error) {
	before, err := parseCursor(cursorText)
	if err != nil {
		return Page[domain.Notice]{}, err
	}
	var args arguments
	condition := isNotice + " AND owner = " + args.add(string(owner))
	if cursorText != "" {
		condition += fmt.Sprintf(" AND (created_at, id) < (%s, %s)", args.add(before.createdAt), args.add(before.key))
	}
	query := fmt.Sprintf("SELECT state FROM %s WHERE %s ORDER BY created_at DESC, id DESC LIMIT %d",
		q.tables.entries(), condition, limit+1)
	cursorOf := func(n domain.Notice) string { return cursorAt(n.At, n.ID()) }
	return readPage(ctx, q, limit, cursorOf, func() ([]domain.Notice, error) {
		return readStates[domain.Notice](ctx, q.tables.db, query, args...)
	})
}

// Owners gives the owners of those links that the tables hold so far. It does not wait for them to catch up.
func (q *Queries) Owners(ctx context.Context, codes []domain.Code) (map[domain.Code]domain.OwnerID, error) {
	if _, err := q.tables.Progress(ctx); err != nil {
		return nil, err
	}
	owners := map[domain.Code]domain.OwnerID{}
	for chunk := range slices.Chunk(codes, chunkSize) {
		var args arguments
		query := "SELECT code, owner FROM " + q.tables.links() + " WHERE code IN (" + addAll(&args, chunk) + ")"
		rows, err := q.tables.db.QueryContext(ctx, query, args...)
		if err != nil {
			return nil, unavailable(err)
		}
		links, err := sqldb.Collect(rows, scanHolding)
		if err != nil {
			return nil, unavailable(err)
		}
		for _, link := range links {
			owners[link.code] = link.owner
		}
	}
	return owners, nil
}
