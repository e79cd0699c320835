package dashboard

import (
	"context"
	"fmt"

	"linkledger/domain"
)

// listEntries gives a page of one kind, oldest first. The condition may be empty, and otherwise begins with AND.
func listEntries[T any](
	ctx context.Context, q *Queries, of kind, condition string, args arguments,
	cursorText string, limit int, cursorOf func(T) string,
) (Page[T], error) {
	after, err := parseCursor(cursorText)
	if err != nil {
		return Page[T]{}, err
	}
	query := fmt.Sprintf(
		"SELECT state FROM %s WHERE kind = '%s'%s AND (created_at, id) > (%s, %s) ORDER BY created_at, id LIMIT %d",
		q.tables.entries(), of, condition, args.add(after.createdAt), args.add(after.key), limit+1,
	)
	read := func() ([]T, error) { return readStates[T](ctx, q.tables.db, query, args...) }
	return readPage(ctx, q, limit, cursorOf, read)
}

// Sweeps lists every sweep, oldest first.
func (q *Queries) Sweeps(ctx context.Context, cursorText string, limit int) (Page[domain.Sweep], error) {
	cursorOf := func(s domain.Sweep) string { return cursorAt(s.StartedAt, string(s.SweepID)) }
	page, err := listEntries(ctx, q, sweepKind, "", nil, cursorText, limit, cursorOf)
	if err != nil {
		return page, err
	}
	return page, q.tables.tellPartlyUndone(ctx, page.Items)
}

// An AppealFilter picks appeals. Its zero parts match all.
type AppealFilter struct {
	Status domain.AppealStatus
	Owner  domain.OwnerID
	Domain domain.Domain
	Sweep  domain.SweepID
}

// Appeals lists the appeals that a filter picks, oldest first. They have no statements.
func (q *Queries) Appeals(
	ctx context.Context, filter AppealFilter, cursorText string, limit int,
) (Page[domain.Appeal], error) {
	var condition string
	var args arguments
	if filter.Status != "" {
		condition += " AND status = " + args.add(string(filter.Status))
	}
	if filter.Owner != "" {
		condition += " AND owner = " + args.add(string(filter.Owner))
	}
	if filter.Domain != "" {
		condition += fmt.Sprintf(" AND (%s OR %s)",
			domainCondition(&args, indexedDomain, filter.Domain), q.tables.otherHostCondition(&args, filter.Domain))
	}
	if filter.Sweep != "" {
		condition += " AND blocks LIKE " + args.add("% "+string(filter.Sweep.BlockID())+" %")
	}
	cursorOf := func(a domain.Appeal) string { return cursorAt(a.FiledAt, string(a.ID)) }
	return listEntries(ctx, q, appealKind, condition, args, cursorText, limit, cursorOf)
}
