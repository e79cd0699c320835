package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"

	"linkledger/clicks"
	"linkledger/domain"
)

// A sum is clicks, with bots apart.
type sum struct{ people, bots int64 }

// A tally counts by one key.
type tally[K comparable] map[K]*sum

func (t tally[K]) add(key K, bot bool, count int64) {
	found := t[key]
	if found == nil {
		found = &sum{}
		t[key] = found
	}
	if bot {
		found.bots += count
	} else {
		found.people += count
	}
}

// Count implements clicks.Store. It is one transaction, so every dimension counts the same clicks.
func (s *Store) Count(ctx context.Context, scope clicks.Scope) ([]clicks.Count, error) {
	quarters, days, links, audiences := tally[int64]{}, tally[int64]{}, tally[domain.Code]{}, tally[clicks.Audience]{}
	start, end := scope.Start.UnixMilli(), scope.End.UnixMilli()
	countClick := func(c *clicks.Click) error {
		const quarterSeconds = 15 * 60
		if at := c.Time.UnixMilli(); at >= start && at < end {
			quarters.add(c.Time.Unix()/quarterSeconds*quarterSeconds, c.Bot, 1)
			links.add(c.Code, c.Bot, 1)
			audiences.add(c.Audience, c.Bot, 1)
		}
		return nil
	}
	countTotal := func(t clicks.Total) error {
		days.add(t.Day.Unix(), t.Bot, t.Count)
		links.add(t.Code, t.Bot, t.Count)
		audiences.add(t.Audience, t.Bot, t.Count)
		return nil
	}
	inScope, subject := scopeCondition(scope)
	err := s.read(ctx, func(tx *sql.Tx) error {
		err := eachClick(ctx, tx, inScope+" AND last >= $2 AND first < $3", []any{subject, start, end}, countClick)
		if err != nil {
			return err
		}
		args := []any{subject, scope.StartDay.UnixMilli(), scope.EndDay.UnixMilli()}
		return eachTotal(ctx, tx, inScope+" AND day >= $2 AND day < $3", args, countTotal)
	})
	if err != nil {
		return nil, err
	}

	seconds := func(start int64) string { return strconv.FormatInt(start, 10) }
	counts := appendCounts(nil, clicks.Quarter, quarters, seconds)
	counts = appendCounts(counts, clicks.Day, days, seconds)
	byAudience := func(dimension clicks.Dimension, keyOf func(clicks.Audience) string) {
		counts = appendCounts(counts, dimension, audiences, keyOf)
	}
	byAudience(clicks.ByReferrer, func(a clicks.Audience) string { return string(a.ReferrerHost) })
	byAudience(clicks.ByCountry, func(a clicks.Audience) string { return string(a.Country) })
	byAudience(clicks.ByDevice, func(a clicks.Audience) string { return string(a.Device) })
	byAudience(clicks.ByBrowser, func(a clicks.Audience) string { return string(a.Browser) })
	byAudience(clicks.ByOS, func(a clicks.Audience) string { return string(a.OS) })
	if scope.Code == "" {
		counts = appendCounts(counts, clicks.ByLink, links, func(code domain.Code) string { return string(code) })
	}
	return counts, nil
}

// scopeCondition gives the SQL that picks a scope's link or owner, and the value of its $1.
func scopeCondition(scope clicks.Scope) (condition, subject string) {
	switch {
	case scope.Code != "":
		return "code = $1", string(scope.Code)
	case scope.Owner != "":
		return "owner = $1", string(scope.Owner)
	}
	return "$1 = ''", ""
}

// appendCounts adds up the parts of a tally that have the same key in a dimension.
func appendCounts[K comparable](
	counts []clicks.Count, dimension clicks.Dimension, parts tally[K], keyOf func(K) string,
) []clicks.Count {
	merged := tally[string]{}
	for part, found := range parts {
		merged.add(keyOf(part), false, found.people)
		merged.add(keyOf(part), true, found.bots)
	}
	for key, found := range merged {
		counts = append(counts, clicks.Count{Dimension: dimension, Key: key, Clicks: found.people, Bots: found.bots})
	}
	return counts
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
			(SELECT coalesce(sum(total), 0) FROM click_rollups WHERE code = value AND NOT bot) FROM json_each(?)`,
			[]any{string(list)}, []any{&code, &total}, func() error {
				totals[code] = total
				return nil
			})
	})
}
