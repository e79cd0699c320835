package clickhouse

import (
	"context"
	"embed"
	"errors"
	"strings"
)

// Every statement in these files can be repeated, by several processes at once. Analysts are promised the views, not
// the tables, so each view reads with the rights of the user who made it.
//
//go:embed schema
var schemaFiles embed.FS

// schemaVersion is raised with each migration.
const schemaVersion = 2

// migrate creates what is missing, and brings the tables of an earlier release up to date.
func (d *Database) migrate(ctx context.Context) error {
	const createVersions = `CREATE TABLE IF NOT EXISTS linkledger_schema (version UInt32)
		ENGINE = ReplacingMergeTree ORDER BY version`
	if err := d.conn.Exec(ctx, createVersions); err != nil {
		return err
	}
	var stored uint32
	if err := d.conn.QueryRow(ctx, "SELECT max(version) FROM linkledger_schema").Scan(&stored); err != nil {
		return err
	}
	if stored > schemaVersion {
		return errors.New("a newer release has changed its tables")
	}
	files := []string{"clicks.sql", "links.sql", "moderation.sql", "owners.sql"}
	if stored == 1 {
		files = append([]string{"from_version_1.sql"}, files...)
	}
	for _, name := range files {
		if err := d.runFile(ctx, name); err != nil {
			return err
		}
	}
	if stored == schemaVersion {
		return nil
	}
	if err := d.countEarlierArrivals(ctx); err != nil {
		return err
	}
	return d.conn.Exec(ctx, "INSERT INTO linkledger_schema SELECT ?", schemaVersion)
}

func (d *Database) runFile(ctx context.Context, name string) error {
	text, err := schemaFiles.ReadFile("schema/" + name)
	if err != nil {
		return err
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(string(text), ";\n"), ";\n") {
		if err := d.conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
