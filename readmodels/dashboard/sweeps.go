package dashboard

import (
	"context"
	"fmt"
	"time"

	"linkledger/domain"
)

// FilterOf picks the links that a sweep's target covers.
func FilterOf(target domain.SweepTarget) Filter {
	return Filter{Domain: target.Domain, EverOwnedBy: target.Account, CreatedFrom: target.From, CreatedTo: target.To}
}

// UnsettledSweeps gives the sweeps that a worker has something to do for, oldest first.
func (t *Tables) UnsettledSweeps(ctx context.Context) ([]domain.Sweep, error) {
	query := "SELECT state FROM " + t.entries() + " WHERE kind = $1 AND status = $2 ORDER BY created_at"
	return readStates[domain.Sweep](ctx, t.db, query, string(sweepKind), unsettled)
}

// Unswept gives the links of a sweep's target that lack its block, newest first, including every one that existed when
// it was called. They come from one query, so a link cannot escape by moving from one subdomain to another.
func (q *Queries) Unswept(ctx context.Context, sweep domain.Sweep) ([]domain.Code, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	var args arguments
	target := q.tables.conditions(&args, FilterOf(sweep.SweepTarget), indexedDomain, time.Now())
	block := args.add(blockPattern(sweep))
	query := fmt.Sprintf("SELECT code FROM %s WHERE %s AND (standing = 'active' OR state NOT LIKE %s) ORDER BY %s",
		q.tables.links(), target, block, unindexedOrder)
	return readColumn[domain.Code](ctx, q.tables.db, query, args...)
}

// blockPattern is a LIKE pattern for the state of a link that has the sweep's block.
// Text in the state has its quotes escaped, so only a block itself can match.
func blockPattern(sweep domain.Sweep) string {
	return `%"id":"` + string(sweep.SweepID.BlockID()) + `"%`
}

// CountTarget counts the links that a sweep would block, and reports whether the tables are current.
func (q *Queries) CountTarget(ctx context.Context, target domain.SweepTarget) (links int, current bool, err error) {
	current, err = q.Await(ctx)
	if err != nil {
		return 0, false, err
	}
	links, _, err = q.tables.count(ctx, FilterOf(target))
	return links, current, err
}

// CountSpared counts the links that still have a sweep's block because its undo passed over them,
// and reports whether the tables are current.
func (q *Queries) CountSpared(ctx context.Context, sweep domain.Sweep) (links int, current bool, err error) {
	current, err = q.Await(ctx)
	if err != nil {
		return 0, false, err
	}
	links, err = q.tables.countSpared(ctx, sweep)
	return links, current, err
}

// countSpared reads only the own links of one reviewer, however large the sweep was.
func (t *Tables) countSpared(ctx context.Context, sweep domain.Sweep) (links int, err error) {
	var args arguments
	own := t.conditions(&args, Filter{OwnLinksOf: sweep.Undo.Spares}, indexedDomain, time.Now())
	query := "SELECT count(*) FROM " + t.links() + " WHERE " + own +
		" AND standing = 'blocked' AND state LIKE " + args.add(blockPattern(sweep))
	err = t.db.QueryRowContext(ctx, query, args...).Scan(&links)
	return links, unavailable(err)
}

// tellPartlyUndone gives each sweep that is only partly undone that status.
func (t *Tables) tellPartlyUndone(ctx context.Context, sweeps []domain.Sweep) error {
	for i, sweep := range sweeps {
		if !sweep.MayHaveSpared() {
			continue
		}
		links, err := t.countSpared(ctx, sweep)
		if err != nil {
			return err
		}
		sweeps[i] = sweep.WithStillBlocked(links)
	}
	return nil
}

// LinksByCode gives the links that have the codes, in any order. There must be at least one to look for.
func (t *Tables) LinksByCode(ctx context.Context, codes []domain.Code) ([]domain.Link, error) {
	var args arguments
	query := fmt.Sprintf("SELECT state FROM %s WHERE code IN (%s)", t.links(), addAll(&args, codes))
	return t.readLinks(ctx, t.db, query, args...)
}
