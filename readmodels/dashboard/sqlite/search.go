package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// Two tables index a links table: one by each run of three characters in a link's text, and one by tag. They name a
// link by its rowid. No link's row is ever deleted, so rowids have no gaps for a VACUUM to close.
func wordsOf(table string) string { return table + "_words" }

func tagsOf(table string) string { return table + "_tags" }

const trigramLength = 3

// maxTrigrams bounds the cost of a lookup, since folding can lengthen a search. Leaving trigrams out loses no link:
// the lookup gives more rows, and each is still compared with the whole words.
const maxTrigrams = 256

func (dialect) RowKey() string { return "rowid" }

func (dialect) SearchIndexes(table string) dashboard.SearchIndexes {
	// The text is already folded. The index keeps no copy of it, nor where in it each trigram is.
	// Trigrams collide often in the hash table that gathers them, so it is kept small, and its segments merge later.
	const words = `CREATE VIRTUAL TABLE %s USING fts5(
		search, tokenize = 'trigram case_sensitive 1', content = '', detail = none, columnsize = 0);
		INSERT INTO %[1]s (%[1]s, rank) VALUES ('hashsize', 500000), ('automerge', 8)`
	const tags = "CREATE TABLE %s (tag TEXT NOT NULL, link INTEGER NOT NULL, PRIMARY KEY (tag, link)) WITHOUT ROWID"
	return dashboard.SearchIndexes{Tables: []dashboard.SearchTable{
		{Name: wordsOf(table), Create: fmt.Sprintf(words, wordsOf(table))},
		{Name: tagsOf(table), Create: fmt.Sprintf(tags, tagsOf(table))},
	}}
}

// In these statements, %[1]s is the links table, %[2]s its words, %[3]s its tags, and %[4]s a condition on its rows.
// FTS5 writes out all that it holds in memory at each statement and whenever a rowid goes down. So it is given a whole
// batch at once, in order, and not by triggers.
const (
	wordsOfRows = "rowid, search FROM %[1]s AS links WHERE %[4]s AND lengthy = 0 ORDER BY rowid"
	tagsOfRows  = `tag.value, links.rowid FROM %[1]s AS links CROSS JOIN json_each(state, '$.tags') AS tag
		WHERE %[4]s AND tags <> char(10)`

	indexRows = "INSERT INTO %[2]s (rowid, search) SELECT " + wordsOfRows + ";" +
		"INSERT OR IGNORE INTO %[3]s SELECT " + tagsOfRows
	unindexRows = "INSERT INTO %[2]s (%[2]s, rowid, search) SELECT 'delete', " + wordsOfRows + ";" +
		"DELETE FROM %[3]s WHERE (tag, link) IN (SELECT " + tagsOfRows + ")"
)

func (dialect) Index(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code, added int) error {
	if err := execForCodes(ctx, tx, indexRows, table, codes); err != nil || added == 0 {
		return err
	}
	return execForRows(ctx, tx, indexRows, table, "links.rowid > (SELECT max(rowid) FROM "+table+") - $1", added)
}

func (dialect) Unindex(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code) error {
	return execForCodes(ctx, tx, unindexRows, table, codes)
}

func execForCodes(ctx context.Context, tx *sql.Tx, statements, table string, codes []domain.Code) error {
	if len(codes) == 0 {
		return nil
	}
	array, err := json.Marshal(codes)
	if err != nil {
		return err
	}
	condition := "links.rowid IN (SELECT rowid FROM " + table + " WHERE code IN (SELECT value FROM json_each($1)))"
	return execForRows(ctx, tx, statements, table, condition, string(array))
}

func execForRows(ctx context.Context, tx *sql.Tx, statements, table, condition string, arg any) error {
	_, err := tx.ExecContext(ctx, fmt.Sprintf(statements, table, wordsOf(table), tagsOf(table), condition), arg)
	return err
}

func (dialect) Lookups(table string, owner domain.OwnerID, tag domain.Tag, words []string) []dashboard.Lookup {
	var lookups []dashboard.Lookup
	if tag != "" {
		query := "SELECT link FROM " + tagsOf(table) + " WHERE tag = $1"
		lookups = append(lookups, dashboard.Lookup{Query: query, Args: []any{string(tag)}})
	}
	if match := matchTrigrams(words); match != "" {
		query := fmt.Sprintf(`SELECT rowid AS link FROM %s WHERE %[1]s MATCH $1
			UNION ALL SELECT rowid FROM %s WHERE lengthy = 1`, wordsOf(table), table)
		args := []any{match}
		if owner != "" {
			query += " AND owner = $2"
			args = append(args, string(owner))
		}
		lookups = append(lookups, dashboard.Lookup{Query: query, Args: args})
	}
	return lookups
}

// matchTrigrams gives the FTS5 query for texts that have the trigrams of the words. It is empty if they have none.
func matchTrigrams(words []string) string {
	var quoted []string
	for _, word := range words {
		characters := []rune(word)
		for i := range len(characters) - trigramLength + 1 {
			trigram := string(characters[i : i+trigramLength])
			quoted = append(quoted, `"`+strings.ReplaceAll(trigram, `"`, `""`)+`"`)
		}
	}
	slices.Sort(quoted)
	quoted = slices.Compact(quoted)
	return strings.Join(quoted[:min(len(quoted), maxTrigrams)], " AND ")
}
