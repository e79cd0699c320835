// Package clickhouse keeps clicks in ClickHouse, with the links that they belong to, for the API and for analysts.
package clickhouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	neturl "net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"linkledger/clicks"
)

const (
	dialTimeout = 3 * time.Second
	// dropDelay is for a query that read the boundary or the generation just before it changed. It gives that query
	// time to open the old parts before they are dropped.
	dropDelay = 2 * time.Second
)

// A Database is a clicks.Store in ClickHouse.
type Database struct {
	conn     driver.Conn
	check    func(context.Context) error
	prepared atomic.Bool
	// groupingBytes is the constant, unless a test has lowered it.
	groupingBytes int
}

// Open reads a clickhouse:// or http(s):// URL. It does not need the server to be up: the first call that reaches it
// creates the schema.
func Open(url string) (*Database, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("it must be a URL such as clickhouse://user:password@127.0.0.1:9000/default: %w", err)
	}
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	// An insert must be on disk when it returns, because its message is then acknowledged.
	options.Settings["async_insert"] = 0
	options.Settings["max_partitions_per_insert_block"] = 0
	conn, err := driver.Open(options)
	return &Database{conn: conn, check: func(context.Context) error { return nil }, groupingBytes: groupingBytes}, err
}

func parseURL(url string) (*driver.Options, error) {
	scheme, _, _ := strings.Cut(url, "://")
	if !slices.Contains([]string{"clickhouse", "tcp", "http", "https"}, scheme) {
		return nil, errors.New("it does not begin with clickhouse://, http:// or https://")
	}
	if scheme == "https" {
		// The driver wants to be told twice. Of two values, it takes the first.
		address, query, _ := strings.Cut(url, "?")
		url = address + "?" + query + "&secure=true"
	}
	options, err := driver.ParseDSN(url)
	if invalid, ok := errors.AsType[*neturl.Error](err); ok {
		return nil, invalid.Err // The rest quotes the URL.
	}
	return options, err
}

// Close closes the connections.
func (d *Database) Close() error { return d.conn.Close() }

// use runs work once the check has succeeded and the schema is in place.
// After a failure both are done again, in case the server came back empty.
func (d *Database) use(ctx context.Context, work func() error) error {
	var err error
	if !d.prepared.Load() {
		err = d.prepare(ctx)
	}
	if err == nil {
		err = work()
	}
	if ctx.Err() == nil {
		d.prepared.Store(err == nil)
	}
	return unavailable(err)
}

func unavailable(err error) error {
	if err == nil || errors.Is(err, clicks.ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", clicks.ErrUnavailable, err)
}

func (d *Database) prepare(ctx context.Context) error {
	if err := d.check(ctx); err != nil {
		return err
	}
	if err := d.CheckVersion(ctx); err != nil {
		return err
	}
	return d.migrate(ctx)
}

// eachRow runs a query. For each row it scans the columns into the targets, and then calls visit.
// It wraps the database's errors in clicks.ErrUnavailable, and leaves those of visit as they are.
func (d *Database) eachRow(ctx context.Context, query string, args, targets []any, visit func() error) error {
	rows, err := d.conn.Query(ctx, query, args...)
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close() //nolint:errcheck // Err reports the same.
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return unavailable(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}

// texts runs a query with one column of text.
func (d *Database) texts(ctx context.Context, query string, args ...any) (texts []string, err error) {
	var text string
	err = d.eachRow(ctx, query, args, []any{&text}, func() error {
		texts = append(texts, text)
		return nil
	})
	return texts, err
}

// dropPartitions drops the partitions of a table that the query names, after dropDelay.
func (d *Database) dropPartitions(ctx context.Context, table, query string, args ...any) error {
	partitions, err := d.texts(ctx, query, args...)
	if err != nil || len(partitions) == 0 {
		return err
	}
	select {
	case <-time.After(dropDelay):
	case <-ctx.Done():
		return ctx.Err()
	}
	for _, partition := range partitions {
		if err := d.conn.Exec(ctx, "ALTER TABLE "+table+" DROP PARTITION ?", partition); err != nil {
			return err
		}
	}
	return nil
}

// insert writes one block. Each argument is a slice that holds one column, in the table's order.
func (d *Database) insert(ctx context.Context, table string, columns ...any) error {
	batch, err := d.conn.PrepareBatch(ctx, "INSERT INTO "+table)
	if err != nil {
		return err
	}
	defer batch.Close() //nolint:errcheck // It only frees the connection if Send was not reached.
	for i, values := range columns {
		if err := batch.Column(i).Append(values); err != nil {
			return err
		}
	}
	return batch.Send()
}

// column gives one value of each row, as insert takes them.
func column[R, V any](rows []R, value func(*R) V) []V {
	values := make([]V, len(rows))
	for i := range rows {
		values[i] = value(&rows[i])
	}
	return values
}
