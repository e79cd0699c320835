package dashboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	driver "modernc.org/sqlite"

	"linkledger/domain"
)

// A Cost is what the database did for one page of links.
type Cost struct {
	Rows, Pages, TablePages int
}

// countPage reads the page after a link, which may be the zero Link, and gives its length.
func (t *Tables) countPage(ctx context.Context, db querier, filter Filter, after domain.Link, limit int) (int, error) {
	var from cursor
	if after.Exists() {
		from = cursor{createdAt: after.CreatedAt.UnixMicro(), key: string(after.Code)}
	}
	links, err := finder{tables: t, db: db, filter: filter, now: time.Now()}.find(ctx, from, limit)
	return len(links), err
}

// CountFirstPage reads the first page of a list, and gives its length.
func (t *Tables) CountFirstPage(ctx context.Context, filter Filter) (int, error) {
	return t.countPage(ctx, t.db, filter, domain.Link{}, 100)
}

// An explainer adds up the pages that PostgreSQL touches for each query.
type explainer struct {
	db    *sql.DB
	pages int
}

func (e *explainer) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	var text []byte
	var plans []struct {
		Plan struct {
			Hit  int `json:"Shared Hit Blocks"`
			Read int `json:"Shared Read Blocks"`
		}
	}
	err := e.db.QueryRowContext(ctx, "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) "+query, args...).Scan(&text)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &plans); err != nil {
		return nil, err
	}
	e.pages += plans[0].Plan.Hit + plans[0].Plan.Read
	return e.db.QueryContext(ctx, query, args...)
}

// CostOnPostgres gives the cost of the page after a link.
func (t *Tables) CostOnPostgres(ctx context.Context, filter Filter, after domain.Link) (Cost, error) {
	counter := &explainer{db: t.db}
	rows, err := t.countPage(ctx, counter, filter, after, 100)
	cost := Cost{Rows: rows, Pages: counter.pages}
	const size = "SELECT pg_relation_size('dashboard_links') / 8192"
	return cost, errors.Join(err, t.db.QueryRowContext(ctx, size).Scan(&cost.TablePages))
}

// Vacuum brings PostgreSQL's indexes and statistics up to date, as it does by itself some time after many changes.
func (t *Tables) Vacuum(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, "VACUUM ANALYZE "+t.links())
	return err
}

// CostOnSQLite gives the cost of the page after a link.
func (t *Tables) CostOnSQLite(ctx context.Context, filter Filter, after domain.Link) (Cost, error) {
	conn, err := t.db.Conn(ctx)
	if err != nil {
		return Cost{}, err
	}
	defer func() { _ = conn.Close() }()
	var cost Cost
	const size = "SELECT count(*) FROM dbstat WHERE name = 'dashboard_links'"
	sizeErr := conn.QueryRowContext(ctx, size).Scan(&cost.TablePages)
	_, resetErr := takePageCount(conn)
	rows, readErr := t.countPage(ctx, conn, filter, after, 20)
	cost.Rows = rows
	cost.Pages, err = takePageCount(conn)
	return cost, errors.Join(sizeErr, resetErr, readErr, err)
}

// takePageCount gives the pages that a connection has touched since the last call.
func takePageCount(conn *sql.Conn) (pages int, err error) {
	err = conn.Raw(func(raw any) error {
		status, ok := raw.(driver.DBStatus)
		if !ok {
			return errors.New("the driver does not count pages")
		}
		hits, _, hitErr := status.Status(driver.DBStatusCacheHit, true)
		misses, _, missErr := status.Status(driver.DBStatusCacheMiss, true)
		pages = hits + misses
		return errors.Join(hitErr, missErr)
	})
	return pages, err
}

// TransparencyPagesOnPostgres gives the pages that the figures of a period touch.
func (t *Tables) TransparencyPagesOnPostgres(ctx context.Context, start, end time.Time) (int, error) {
	counter := &explainer{db: t.db}
	_, err := t.transparency(ctx, counter, start, end)
	return counter.pages, err
}

// TransparencyPagesOnSQLite gives the pages that the figures of a period touch.
func (t *Tables) TransparencyPagesOnSQLite(ctx context.Context, start, end time.Time) (int, error) {
	return t.pagesOnSQLite(ctx, func(db querier) error {
		_, err := t.transparency(ctx, db, start, end)
		return err
	})
}

func (t *Tables) pagesOnSQLite(ctx context.Context, read func(querier) error) (int, error) {
	conn, err := t.db.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close() }()
	_, resetErr := takePageCount(conn)
	readErr := read(conn)
	pages, err := takePageCount(conn)
	return pages, errors.Join(resetErr, readErr, err)
}

// VacuumFormer lets PostgreSQL read former destinations from their index alone, as it can soon after they are written.
func (t *Tables) VacuumFormer(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, "VACUUM "+t.former())
	return err
}

// OwnedPagesOnPostgres counts the pages touched for the first ten links that an account had at a time.
func (t *Tables) OwnedPagesOnPostgres(ctx context.Context, owner domain.OwnerID, at time.Time) (int, error) {
	counter := &explainer{db: t.db}
	_, err := t.readOwned(ctx, counter, owner, cursor{createdAt: at.UnixMicro()}, 10)
	return counter.pages, err
}

// OwnedPagesOnSQLite is OwnedPagesOnPostgres for SQLite.
func (t *Tables) OwnedPagesOnSQLite(ctx context.Context, owner domain.OwnerID, at time.Time) (int, error) {
	return t.pagesOnSQLite(ctx, func(db querier) error {
		_, err := t.readOwned(ctx, db, owner, cursor{createdAt: at.UnixMicro()}, 10)
		return err
	})
}
