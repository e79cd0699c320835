package dashboard

import (
	"context"
	"fmt"
	"time"

	"linkledger/domain"
)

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
	target := q.tables.conditions(&args, Filter{Domain: sweep.Domain, Owner: sweep.Account}, indexedDomain, time.Now())
	// Text in the state has its quotes escaped, so only a block itself can match.
	block := args.add(`%"id":"` + string(sweep.SweepID.BlockID()) + `"%`)
	query := fmt.Sprintf("SELECT code FROM %s WHERE %s AND (standing = 'active' OR state NOT LIKE %s) ORDER BY %s",
		q.tables.links(), target, block, unindexedOrder)
	return readColumn[domain.Code](ctx, q.tables.db, query, args...)
}

// LinksByCode gives the links that have the codes, in any order. There must be at least one to look for.
func (t *Tables) LinksByCode(ctx context.Context, codes []domain.Code) ([]domain.Link, error) {
	var args arguments
	query := fmt.Sprintf("SELECT state FROM %s WHERE code IN (%s)", t.links(), addAll(&args, codes))
	return readStates[domain.Link](ctx, t.db, query, args...)
}
