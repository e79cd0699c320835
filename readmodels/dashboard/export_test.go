package dashboard

import (
	"context"
	"encoding/json"
	"time"

	"linkledger/domain"
)

// A Cost is what PostgreSQL did for one page of links.
type Cost struct {
	Rows, Pages, TablePages int
	Milliseconds            float64
}

// Explain runs the query for the page after a link, which may be the zero Link, and gives its cost.
func (t *Tables) Explain(ctx context.Context, filter Filter, after domain.Link) (Cost, error) {
	var from cursor
	if after.Exists() {
		from = cursor{createdAt: after.CreatedAt.UnixMicro(), key: string(after.Code)}
	}
	query, args, err := t.selectLinks(ctx, filter, from, 100, time.Now())
	if err != nil {
		return Cost{}, err
	}
	var text []byte
	var plans []struct {
		Time float64 `json:"Execution Time"`
		Plan struct {
			Rows float64 `json:"Actual Rows"`
			Hit  int     `json:"Shared Hit Blocks"`
			Read int     `json:"Shared Read Blocks"`
		}
	}
	if err := t.db.QueryRowContext(ctx, "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) "+query, args...).
		Scan(&text); err != nil {
		return Cost{}, err
	}
	if err := json.Unmarshal(text, &plans); err != nil {
		return Cost{}, err
	}
	cost := Cost{
		Rows:         int(plans[0].Plan.Rows),
		Pages:        plans[0].Plan.Hit + plans[0].Plan.Read,
		Milliseconds: plans[0].Time,
	}
	return cost, t.db.QueryRowContext(ctx, "SELECT pg_relation_size('dashboard_links') / 8192").Scan(&cost.TablePages)
}
