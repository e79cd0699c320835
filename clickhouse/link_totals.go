package clickhouse

import (
	"context"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"linkledger/domain"
)

const totalsQuery = `
	SELECT toString(code), toInt64(sum(total)) FROM (
		SELECT code, count() AS total FROM click_events FINAL
		WHERE code IN asked AND toDate(time) >= ` + firstRawDay + ` AND NOT bot AND refused = '' GROUP BY code
		UNION ALL
		SELECT code, total FROM click_rollups FINAL
		WHERE code IN asked AND day < ` + firstRawDay + ` AND NOT bot AND refused = ''
	) GROUP BY code SETTINGS do_not_merge_across_partitions_select_final = 1`

// Totals implements clicks.Store. The codes are sent beside the query, whose text could not hold many.
func (d *Database) Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error) {
	asked, err := ext.NewTable("asked", ext.Column("asked_code", "String"))
	if err != nil {
		return nil, err
	}
	for _, code := range codes {
		if err := asked.Append(string(code)); err != nil {
			return nil, err
		}
	}
	totals := map[domain.Code]int64{}
	var code string
	var total int64
	keep := func() error {
		totals[domain.Code(code)] = total
		return nil
	}
	return totals, d.use(ctx, func() error {
		ctx := clickhouse.Context(ctx, clickhouse.WithExternalTable(asked))
		return d.eachRow(ctx, totalsQuery, nil, []any{&code, &total}, keep)
	})
}
