package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// firstBudget is how many rows a finder first spends on each way of finding a page.
const firstBudget = 500

// A finder reads the links that a filter picks, newest first.
//
// There are two ways to find a domain, a tag or a word. Its index gives every match in no useful order, which suits a
// rare one. A scan from the newest link can stop at the end of the page, which suits a common one. A finder tries both
// within a budget of rows, which it doubles until one succeeds. So a page costs a small multiple of the cheaper way.
type finder struct {
	tables *Tables
	db     querier
	filter Filter
	now    time.Time
}

func (t *Tables) finder(filter Filter, now time.Time) finder {
	return finder{tables: t, db: t.db, filter: filter, now: now}
}

// find gives up to limit links that follow a cursor.
func (f finder) find(ctx context.Context, after cursor, limit int) ([]domain.Link, error) {
	found, err := f.findByColumns(ctx, after, limit)
	if err != nil || f.filter.ShortURL.Word == "" {
		return found, err
	}
	named, err := f.findByShortURL(ctx, after, limit)
	return mergeNewest(found, named, limit), err
}

// findByColumns is find, with each word of the search taken only as text.
func (f finder) findByColumns(ctx context.Context, after cursor, limit int) ([]domain.Link, error) {
	lookups := f.lookups()
	if len(lookups) == 0 {
		return f.leaveToPlanner(ctx, after, limit)
	}
	var found []domain.Link
	for budget := firstBudget; ; budget *= 2 {
		for _, lookup := range lookups {
			fits, err := f.fits(ctx, lookup, budget)
			if err != nil {
				return nil, err
			}
			if fits {
				rest, err := f.lookUp(ctx, lookup, after, limit-len(found))
				return append(found, rest...), err
			}
		}
		through, err := f.endOfScan(ctx, after, budget)
		if err != nil {
			return nil, err
		}
		scanned, err := f.scan(ctx, after, through, limit-len(found))
		found = append(found, scanned...)
		if err != nil || len(found) == limit || through == (cursor{}) {
			return found, err
		}
		after = through
	}
}

// lookups gives the indexes that could find the links. It gives none if the planner has better ones of its own.
func (f finder) lookups() []Lookup {
	table, dialect := f.tables.links(), f.tables.dialect
	hasOwnIndexes := len(dialect.SearchIndexes(table).Tables) == 0
	byPast := !f.filter.EverLedTo.isZero()
	if hasOwnIndexes && !byPast && (f.filter.Tag != "" || f.filter.Search != "") {
		return nil
	}
	lookups := dialect.Lookups(table, f.filter.Owner, f.filter.Tag, f.filter.words())
	if byPast {
		lookups = append(lookups, f.tables.everLedToLookup(f.filter.EverLedTo))
	}
	if f.filter.Domain != "" {
		lookups = append(lookups, f.tables.leadsToLookup(f.filter.Domain))
	}
	if f.filter.ShortDomain != "" && f.filter.Owner != "" {
		lookups = append(lookups, f.tables.shortDomainLookup(f.filter.ShortDomain))
	}
	return lookups
}

func (f finder) leaveToPlanner(ctx context.Context, after cursor, limit int) ([]domain.Link, error) {
	order := indexedOrder
	if f.filter.Tag != "" {
		rare, err := f.tables.dialect.IsRareTag(ctx, f.tables.db, f.tables.links(), f.filter.Tag)
		if err != nil {
			return nil, unavailable(err)
		}
		if rare {
			order = unindexedOrder
		}
	}
	var args arguments
	where := f.tables.conditions(&args, f.filter, indexedDomain, f.now) + after.condition(&args, "<")
	return f.read(ctx, f.tables.links(), where, order, limit, args)
}

// fits reports whether a lookup gives no more rows than the budget.
func (f finder) fits(ctx context.Context, lookup Lookup, budget int) (bool, error) {
	query := fmt.Sprintf("SELECT count(*) FROM (%s LIMIT %d) AS found", lookup.Query, budget+1)
	if lookup.costQuery != nil {
		query = lookup.costQuery(budget)
	}
	count, err := readColumn[int](ctx, f.db, query, lookup.Args...)
	return err == nil && count[0] <= budget, err
}

// lookUp reads every row that a lookup gives, and sorts those that match.
func (f finder) lookUp(ctx context.Context, lookup Lookup, after cursor, limit int) ([]domain.Link, error) {
	args := arguments(slices.Clone(lookup.Args))
	// SQLite never reorders a CROSS JOIN, so it starts from the lookup.
	from := fmt.Sprintf("(%s) AS found CROSS JOIN %s AS links", lookup.Query, f.tables.links())
	where := fmt.Sprintf("links.%s = found.link AND %s%s", f.tables.dialect.RowKey(),
		f.tables.conditions(&args, f.filter, unindexedDomain, f.now), after.condition(&args, "<"))
	return f.read(ctx, from, where, unindexedOrder, limit, args)
}

// endOfScan gives the link at which a scan has spent its budget, or the zero cursor if the list ends before that.
func (f finder) endOfScan(ctx context.Context, after cursor, budget int) (cursor, error) {
	// These parts of the filter have indexes in the order of the list, so a scan passes over no other links.
	ordered := Filter{Owner: f.filter.Owner, Status: f.filter.Status, ExternalID: f.filter.ExternalID}
	if f.filter.isListedByShortDomain() {
		ordered.ShortDomain = f.filter.ShortDomain
	}
	var args arguments
	where := f.tables.conditions(&args, ordered, unindexedDomain, f.now) + after.condition(&args, "<")
	query := fmt.Sprintf("SELECT created_at, code FROM %s WHERE %s ORDER BY %s LIMIT 1 OFFSET %d",
		f.tables.links(), where, indexedOrder, budget-1)
	rows, err := f.db.QueryContext(ctx, query, args...)
	if err != nil {
		return cursor{}, unavailable(err)
	}
	ends, err := sqldb.Collect(rows, func(rows *sql.Rows, c *cursor) error { return rows.Scan(&c.createdAt, &c.key) })
	if len(ends) == 0 {
		return cursor{}, unavailable(err)
	}
	return ends[0], nil
}

// scan reads links in order, from after one cursor through another, until limit of them have matched.
func (f finder) scan(ctx context.Context, after, through cursor, limit int) ([]domain.Link, error) {
	var args arguments
	where := f.tables.conditions(&args, f.filter, unindexedDomain, f.now) +
		after.condition(&args, "<") + through.condition(&args, ">=")
	return f.read(ctx, f.tables.links(), where, indexedOrder, limit, args)
}

func (f finder) read(ctx context.Context, from, where, order string, limit int, args arguments) ([]domain.Link, error) {
	query := fmt.Sprintf("SELECT state FROM %s WHERE %s ORDER BY %s LIMIT %d", from, where, order, limit)
	return f.tables.readLinks(ctx, f.db, query, args...)
}
