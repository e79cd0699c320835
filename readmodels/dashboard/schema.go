package dashboard

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"linkledger/internal/sqldb"
)

// changeSchema runs a change in a transaction that keeps every other change of the schema out.
func (t *Tables) changeSchema(ctx context.Context, change func(*sql.Tx) error) error {
	return sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error {
		if err := t.dialect.Prepare(ctx, tx); err != nil {
			return err
		}
		return change(tx)
	})
}

func (t *Tables) createIfMissing(ctx context.Context, tx *sql.Tx) error {
	err := execAll(ctx, tx, `CREATE TABLE IF NOT EXISTS dashboard_progress (
		suffix TEXT PRIMARY KEY, source TEXT NOT NULL, checkpoint TEXT NOT NULL, halted TEXT NOT NULL)`)
	if err != nil {
		return err
	}
	counts := []struct{ query, name string }{
		{"SELECT count(*) FROM dashboard_progress WHERE suffix = $1", t.suffix},
		{t.dialect.HasTableQuery(), t.links()},
		{t.dialect.HasTableQuery(), t.entries()},
	}
	for _, check := range counts {
		var count int
		if err := tx.QueryRowContext(ctx, check.query, check.name).Scan(&count); err != nil {
			return err
		}
		if count == 0 {
			return t.startOver(ctx, tx)
		}
	}
	return nil
}

// Adopt empties tables that were filled from another log or in another layout, and reports whether it did.
// Only a worker calls it, since only a worker can fill them again.
func (t *Tables) Adopt(ctx context.Context) (emptied bool, err error) {
	err = t.changeSchema(ctx, func(tx *sql.Tx) error {
		var source string
		const query = "SELECT source FROM dashboard_progress WHERE suffix = $1"
		err := tx.QueryRowContext(ctx, query, t.suffix).Scan(&source)
		if err != nil || source == t.source {
			return err
		}
		emptied = true
		return t.startOver(ctx, tx)
	})
	return emptied, err
}

// startOver replaces the tables by empty ones, with all their indexes.
func (t *Tables) startOver(ctx context.Context, tx *sql.Tx) error {
	if err := t.drop(ctx, tx); err != nil {
		return err
	}
	if err := t.create(ctx, tx); err != nil {
		return err
	}
	search := t.dialect.SearchIndexes(t.links())
	return execAll(ctx, tx, slices.Concat(t.largeIndexes(), slices.Concat(search.Parts...), search.Finish)...)
}

// drop takes the progress row before the tables, in the same order as Apply, so the two cannot deadlock.
func (t *Tables) drop(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, "DELETE FROM dashboard_progress WHERE suffix = $1", t.suffix); err != nil {
		return err
	}
	for _, name := range t.names() {
		if err := execAll(ctx, tx, "DROP TABLE IF EXISTS "+name); err != nil {
			return err
		}
	}
	return nil
}

// These take a table's name, and the type of text that sorts by its bytes.
// The columns of linksSchema are the fields of Row, and those of entriesSchema the fields of entry, in their order.
// An entry's last column, search, is its name folded for searches.
const (
	linksSchema = `CREATE TABLE %s (
		code %s PRIMARY KEY, owner %[2]s NOT NULL, created_at BIGINT NOT NULL, standing TEXT NOT NULL,
		expires_at BIGINT NOT NULL, expiry_due BIGINT NOT NULL, deleted_at BIGINT NOT NULL,
		target BIGINT NOT NULL, tags TEXT NOT NULL, search TEXT NOT NULL, state TEXT NOT NULL,
		domain %[2]s NOT NULL, custom INTEGER NOT NULL, lengthy INTEGER NOT NULL,
		address BIGINT NOT NULL, issued_at BIGINT NOT NULL, starts_at BIGINT NOT NULL,
		retained_from BIGINT NOT NULL, short_domain %[2]s NOT NULL, branches INTEGER NOT NULL,
		external_id %[2]s NOT NULL)`
	entriesSchema = `CREATE TABLE %s (
		kind TEXT NOT NULL, id %s NOT NULL, created_at BIGINT NOT NULL, status TEXT NOT NULL, code %[2]s NOT NULL,
		owner TEXT NOT NULL, domain %[2]s NOT NULL, blocks TEXT NOT NULL, state TEXT NOT NULL,
		name %[2]s NOT NULL DEFAULT '', search TEXT NOT NULL DEFAULT '', PRIMARY KEY (kind, id))`
)

// create makes the tables, with only the indexes that few rows are in.
// Keeping those up to date costs a rebuild less than reading the whole table for each of them afterwards.
func (t *Tables) create(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO dashboard_progress VALUES ($1, $2, '', '')", t.suffix, t.source)
	if err != nil {
		return err
	}
	if err := t.createModeration(ctx, tx); err != nil {
		return err
	}
	for _, table := range t.dialect.SearchIndexes(t.links()).Tables {
		if err := execAll(ctx, tx, table.Create); err != nil {
			return err
		}
	}
	return execAll(ctx, tx,
		fmt.Sprintf(linksSchema, t.links(), t.dialect.BytewiseText()),
		fmt.Sprintf(entriesSchema, t.entries(), t.dialect.BytewiseText()),
		fmt.Sprintf(formerSchema, t.former(), t.dialect.BytewiseText()),
		fmt.Sprintf(otherHostsSchema, t.otherHosts(), t.dialect.BytewiseText()),
		fmt.Sprintf(tiesSchema, t.ties(), t.dialect.BytewiseText()),
		fmt.Sprintf(labelsSchema, t.labels(), t.dialect.BytewiseText()),
		fmt.Sprintf(feedSchema, t.feed(), t.dialect.BytewiseText()),
		fmt.Sprintf(tagsSchema, t.tags(), t.dialect.BytewiseText()),
		createIndex("name", t.entries(), "(name) WHERE "+isNamed),
		createIndex("former", t.former(), "(former_domain, former_address, link_code)"),
		createIndex("hosts", t.otherHosts(), "(other_domain, link_code)"),
		createIndex("queue", t.entries(), "(kind, status, created_at, id)"),
		createIndex("about", t.entries(), "(code, status, created_at, id, kind)"),
		createIndex("notices", t.entries(), "(kind, owner, created_at, id) WHERE "+isNotice),
		createIndex("standing", t.links(), "(standing, created_at, code) WHERE standing <> 'active'"),
		createIndex("owner_standing", t.links(), "(owner, standing, created_at, code) WHERE standing <> 'active'"),
		createIndex("external", t.links(), "(owner, external_id, created_at, code) WHERE "+hasExternalID),
		createIndex("expires", t.links(), "(expires_at) WHERE expires_at > 0"),
		createIndex("starts", t.links(), "(starts_at) WHERE starts_at > 0"),
		createIndex("retained", t.links(), "(retained_from) WHERE retained_from > 0"),
		createIndex("expiry_due", t.links(), "(expiry_due) WHERE expiry_due > 0"),
		createIndex("deleted", t.links(), "(deleted_at) WHERE deleted_at > 0"),
		// With lengthy as a column too, SQLite can count the matches without reading their rows.
		createIndex("lengthy", t.links(), "(lengthy, owner) WHERE lengthy = 1"),
	)
}

// largeIndexes gives the statements that make the indexes which every link is in.
func (t *Tables) largeIndexes() []string {
	return []string{
		createIndex("newest", t.links(), "(created_at, code) WHERE "+everyOwner),
		createIndex("owner", t.links(), "(owner, created_at, code)"),
		createIndex("short_domain", t.links(), "(short_domain, created_at, code) WHERE "+everyOwner),
		createIndex("destination", t.links(), "(domain, address, target)"),
		createIndex("issued", t.links(), "(owner, issued_at, code)"),
	}
}

// createIndex never repeats a name, since indexes keep theirs when a draft's tables are renamed.
func createIndex(name, table, definition string) string {
	return fmt.Sprintf("CREATE INDEX dashboard_%s%s ON %s %s", name, randomSuffix(), table, definition)
}

func randomSuffix() string { return "_" + strings.ToLower(rand.Text()[:8]) }

func execAll(ctx context.Context, tx *sql.Tx, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
