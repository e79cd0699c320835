package sqlite

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"linkledger/clicks"
	"linkledger/domain"
)

// Count implements clicks.Store. It is one statement, so every dimension counts the same clicks.
func (s *Store) Count(ctx context.Context, scope clicks.Scope) ([]clicks.Count, error) {
	picked := "$5 = ''"
	if scope.Code != "" {
		picked = "code = $5"
	} else if scope.Owner != "" {
		picked = "owner = $5"
	}
	const audience, sums = "code, referrer_host, country, device, browser, os, bot", "sum(total * (1 - bot)), sum(total * bot)"
	query := fmt.Sprintf(`WITH picked AS MATERIALIZED (
			SELECT 'quarter' AS span, time / 900000 * 900 AS start, %[1]s, count(*) AS total
			FROM clicks WHERE %[2]s AND time >= $1 AND time < $2 GROUP BY start, %[1]s
			UNION ALL SELECT 'day', day / 1000, %[1]s, total FROM click_rollups WHERE %[2]s AND day >= $3 AND day < $4)
		SELECT span, start, %[3]s FROM picked GROUP BY span, start`, audience, picked, sums)
	for _, dimension := range scope.Dimensions() {
		query += fmt.Sprintf(" UNION ALL SELECT * FROM (SELECT '%[1]s', %[1]s, %[2]s FROM picked GROUP BY 2 ORDER BY 3 DESC, 2 LIMIT %[3]d)", dimension, sums, clicks.Top)
	}
	return s.counts(ctx, query, scope.Start.UnixMilli(), scope.End.UnixMilli(), scope.StartDay.UnixMilli(), scope.EndDay.UnixMilli(),
		cmp.Or(string(scope.Code), string(scope.Owner)))
}

// Totals implements clicks.Store.
func (s *Store) Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error) {
	list, err := json.Marshal(codes)
	if err != nil {
		return nil, err
	}
	counts, err := s.counts(ctx, `SELECT 'code', value, (SELECT count(*) FROM clicks WHERE code = value AND NOT bot) +
		(SELECT coalesce(sum(total), 0) FROM click_rollups WHERE code = value AND NOT bot), 0 FROM json_each(?)`, string(list))
	totals := map[domain.Code]int64{}
	for _, count := range counts {
		totals[domain.Code(count.Key)] = count.Clicks
	}
	return totals, err
}

func (s *Store) counts(ctx context.Context, query string, args ...any) ([]clicks.Count, error) {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	defer rows.Close()
	var counts []clicks.Count
	for rows.Next() {
		var count clicks.Count
		if err := rows.Scan(&count.Dimension, &count.Key, &count.Clicks, &count.Bots); err != nil {
			return nil, unavailable(err)
		}
		counts = append(counts, count)
	}
	return counts, unavailable(rows.Err())
}
