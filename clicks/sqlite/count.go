package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"

	"linkledger/clicks"
	"linkledger/domain"
)

// A sum is clicks, with bots apart.
type sum struct{ people, bots int64 }

// A timeline counts clicks by the start of their quarter or day, in Unix seconds.
type timeline map[int64]sum

func (t timeline) add(start int64, bot bool, count int64) {
	found := t[start]
	if bot {
		found.bots += count
	} else {
		found.people += count
	}
	t[start] = found
}

func (t timeline) counts(dimension clicks.Dimension) (counts []clicks.Count) {
	for start, found := range t {
		key := strconv.FormatInt(start, 10)
		counts = append(counts, clicks.Count{Dimension: dimension, Key: key, Clicks: found.people, Bots: found.bots})
	}
	return counts
}

// Count implements clicks.Store. It is one transaction, so every dimension counts the same clicks.
func (s *Store) Count(ctx context.Context, scope clicks.Scope) (counts []clicks.Count, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		counts, err = countScope(ctx, tx, scope)
		return err
	})
	return counts, err
}

func countScope(ctx context.Context, tx *sql.Tx, scope clicks.Scope) ([]clicks.Count, error) {
	quarters, days := timeline{}, timeline{}
	rankings := newRankings(tx, scope.Dimensions())
	start, end := scope.Start.UnixMilli(), scope.End.UnixMilli()
	countClick := func(c *clicks.Click) error {
		const quarterSeconds = 15 * 60
		if at := c.Time.UnixMilli(); at < start || at >= end {
			return nil
		}
		quarters.add(c.Time.Unix()/quarterSeconds*quarterSeconds, c.Bot, 1)
		return rankings.add(ctx, c.Code, &c.Audience, 1)
	}
	countTotal := func(t clicks.Total) error {
		days.add(t.Day.Unix(), t.Bot, t.Count)
		return rankings.add(ctx, t.Code, &t.Audience, t.Count)
	}
	inScope, subject, err := scopeCondition(scope)
	if err != nil {
		return nil, err
	}
	// A block ends on the day that it begins, which lets the index of ends bound both sides.
	args := []any{subject, start, end, end + dayMillis}
	if err := eachClick(ctx, tx, inScope+" AND last >= $2 AND first < $3 AND last < $4", args, countClick); err != nil {
		return nil, err
	}
	args = []any{subject, scope.StartDay.UnixMilli(), scope.EndDay.UnixMilli()}
	if err := eachTotal(ctx, tx, inScope+" AND day >= $2 AND day < $3", args, countTotal); err != nil {
		return nil, err
	}
	top, err := rankings.top(ctx)
	return slices.Concat(quarters.counts(clicks.Quarter), days.counts(clicks.Day), top), err
}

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
	list, err := json.Marshal(codes)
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
