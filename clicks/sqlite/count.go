package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"

	"linkledger/clicks"
	"linkledger/domain"
)

// Count implements clicks.Store. It is one transaction, so every dimension counts the same clicks.
func (s *Store) Count(
	ctx context.Context, scope clicks.Scope, versions func([]clicks.VersionCount) error,
) (counts []clicks.Count, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		counts, err = countScope(ctx, tx, newCounter(tx, scope, versions))
		return err
	})
	return counts, err
}

func countScope(ctx context.Context, tx *sql.Tx, counter *counter) ([]clicks.Count, error) {
	scope := counter.scope
	inScope, subject, err := scopeCondition(scope)
	if err != nil {
		return nil, err
	}
	blocks := inScope + inPeriod
	totals := inScope + " AND day >= $2 AND day < $3"
	if scope.Code != "" && scope.IsZero() {
		blocks += blocksNotSummarised
		totals = inScope + totalsNotSummarised
		if err := addSummaries(ctx, tx, counter); err != nil {
			return nil, err
		}
	}
	addClick := func(c *clicks.Click) error { return counter.addClick(ctx, c) }
	args := []any{subject, scope.Start.UnixMilli(), scope.End.UnixMilli()}
	if err := eachClick(ctx, tx, blocks+" ORDER BY code, last", args, addClick); err != nil {
		return nil, err
	}
	addTotal := func(t clicks.Total) error { return counter.addTotal(ctx, t) }
	args = []any{subject, scope.StartDay.UnixMilli(), scope.EndDay.UnixMilli()}
	if err := eachTotal(ctx, tx, totals, args, addTotal); err != nil {
		return nil, err
	}
	return counter.finish(ctx)
}

// inPeriod picks the blocks that may have clicks from $2 until $3. A block ends on the day that it begins, which lets
// the index of ends bound both sides.
const inPeriod = " AND last >= $2 AND last < $3 + 86400000 AND first < $3"

// scopeCondition gives the SQL that picks a scope's link or owner, and the value of its $1.
func scopeCondition(scope clicks.Scope) (condition, subject string, err error) {
	switch {
	case scope.Code != "":
		return "code = $1", string(scope.Code), nil
	case scope.Owner == "":
		return "$1 = ''", "", nil
	case len(scope.Gained)+len(scope.Lost) == 0:
		return "code IN (SELECT code FROM click_links WHERE owner = $1) AND owner = $1", string(scope.Owner), nil
	}
	text, err := json.Marshal(struct {
		Owner        domain.OwnerID
		Gained, Lost []domain.Code
	}{scope.Owner, scope.Gained, scope.Lost})
	const withMoved = `code IN (
		SELECT code FROM click_links WHERE owner = json_extract($1, '$.Owner')
		UNION SELECT value FROM json_each($1, '$.Gained')
		EXCEPT SELECT value FROM json_each($1, '$.Lost'))`
	return withMoved, string(text), err
}

// Totals implements clicks.Store.
func (s *Store) Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error) {
	list, err := json.Marshal(append([]domain.Code{}, codes...))
	if err != nil {
		return nil, err
	}
	totals := map[domain.Code]int64{}
	var code domain.Code
	var total int64
	return totals, s.read(ctx, func(tx *sql.Tx) error {
		return eachRow(ctx, tx, `SELECT value, (SELECT coalesce(sum(people), 0) FROM click_blocks WHERE code = value) +
			(SELECT coalesce(sum(rolled_people), 0) FROM click_links WHERE code = value) FROM json_each(?)`,
			[]any{string(list)}, []any{&code, &total}, func() error {
				totals[code] = total
				return nil
			})
	})
}
