package dashboard

import (
	"context"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// onLink is the condition that picks one link's reports with one status. Appending an empty text to the kind keeps the
// planner off the index of the whole queue, and on that of the link.
func onLink(table, code, status string) string {
	return fmt.Sprintf("%s.code = %s AND %[1]s.status = %[3]s AND %[1]s.kind || '' = 'report'", table, code, status)
}

// QueueCursor gives the cursor that follows the report or appeal with this ID, which was filed at this time.
func QueueCursor(filedAt time.Time, id string) string { return cursorAt(filedAt, id) }

func reportCursor(report domain.Report) string { return cursorAt(report.FiledAt, string(report.ID)) }

// ReportedLinks lists each link's oldest report with a status, oldest first.
func (q *Queries) ReportedLinks(
	ctx context.Context, status domain.ReportStatus, cursorText string, limit int,
) (Page[domain.Report], error) {
	entries := q.tables.entries()
	condition := fmt.Sprintf(
		" AND status = $1 AND id = (SELECT id FROM %s AS same WHERE %s ORDER BY same.created_at, same.id LIMIT 1)",
		entries, onLink("same", entries+".code", "$1"),
	)
	return listEntries(ctx, q, reportKind, condition, arguments{string(status)}, cursorText, limit, reportCursor)
}

// LinkReports is a page of a link's reports with one status, oldest first.
type LinkReports struct {
	Page[domain.Report]
	// Total counts those on every page. Oldest and Newest are the first and the last of them.
	Total          int
	Oldest, Newest domain.ReportID
}

// ReportsOn gives a page of a link's reports with a status.
// It does not wait for the tables to catch up, so call it after Await or a query that does.
func (q *Queries) ReportsOn(
	ctx context.Context, code domain.Code, status domain.ReportStatus, cursorText string, limit int,
) (LinkReports, error) {
	after, err := parseCursor(cursorText)
	if err != nil {
		return LinkReports{}, err
	}
	from := fmt.Sprintf("FROM %s AS report WHERE %s", q.tables.entries(), onLink("report", "$1", "$2"))
	// The total comes first, so that the page has every report up to the newest that it names, or a next page.
	var found LinkReports
	summary := fmt.Sprintf(`SELECT count(*),
		coalesce((SELECT id %s ORDER BY created_at, id LIMIT 1), ''),
		coalesce((SELECT id %[1]s ORDER BY created_at DESC, id DESC LIMIT 1), '') %[1]s`, from)
	err = q.tables.db.QueryRowContext(ctx, summary, string(code), string(status)).
		Scan(&found.Total, &found.Oldest, &found.Newest)
	if err != nil || found.Total == 0 {
		return found, unavailable(err)
	}
	query := fmt.Sprintf("SELECT state %s AND (created_at, id) > ($3, $4) ORDER BY created_at, id LIMIT %d",
		from, min(limit+1, found.Total))
	found.Items, err = readStates[domain.Report](ctx, q.tables.db, query,
		string(code), string(status), after.createdAt, after.key)
	if len(found.Items) > limit {
		found.Items = found.Items[:limit]
		found.Next = reportCursor(found.Items[limit-1])
	}
	return found, err
}

// OpenReportsOn gives a command a link's oldest open reports, and the position up to which it has seen everything.
// It does not wait for the tables to catch up, since that command may be a takedown.
func (q *Queries) OpenReportsOn(
	ctx context.Context, code domain.Code, limit int,
) ([]domain.ReportID, eventstore.Position, error) {
	progress, err := q.tables.Progress(ctx)
	if err != nil {
		return nil, eventstore.Position{}, err
	}
	query := fmt.Sprintf("SELECT id FROM %s AS report WHERE %s ORDER BY created_at, id LIMIT %d",
		q.tables.entries(), onLink("report", "$1", "'open'"), limit)
	ids, err := readColumn[domain.ReportID](ctx, q.tables.db, query, string(code))
	return ids, progress.Bookmark.Position, err
}

// OpenFindingsOn gives a link's oldest open reports from scanners. Like ReportsOn, it does not wait.
func (q *Queries) OpenFindingsOn(ctx context.Context, code domain.Code, limit int) ([]domain.Report, error) {
	// Only a finding has evidence. Text in the state has its quotes escaped, so only the field itself can match.
	query := fmt.Sprintf(`SELECT state FROM %s AS report WHERE %s AND state LIKE '%%"evidence":"%%'
		ORDER BY created_at, id LIMIT %d`, q.tables.entries(), onLink("report", "$1", "'open'"), limit)
	return readStates[domain.Report](ctx, q.tables.db, query, string(code))
}

// AllReportsOn gives every report on a link, oldest first. It fails if the tables do not catch up with the log.
func (q *Queries) AllReportsOn(ctx context.Context, code domain.Code) ([]domain.ReportID, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	// As in onLink, the planner is kept to the index of the link.
	query := "SELECT id FROM " + q.tables.entries() +
		" WHERE code = $1 AND kind || '' = 'report' ORDER BY created_at, id"
	return readColumn[domain.ReportID](ctx, q.tables.db, query, string(code))
}
