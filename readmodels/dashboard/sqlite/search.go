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

func (dialect) RowKey() string { return "rowid" }

func (dialect) SearchIndexes(table string) dashboard.SearchIndexes {
	// The text is already in lower case. The index keeps no copy of it, nor where in it each trigram is.
	const words = `CREATE VIRTUAL TABLE %s USING fts5(
		search, tokenize = 'trigram case_sensitive 1', content = '', detail = none, columnsize = 0)`
	const tags = "CREATE TABLE %s (tag TEXT NOT NULL, link INTEGER NOT NULL, PRIMARY KEY (tag, link)) WITHOUT ROWID"
	return dashboard.SearchIndexes{Tables: []dashboard.SearchTable{
		{Name: wordsOf(table), Create: fmt.Sprintf(words, wordsOf(table))},
		{Name: tagsOf(table), Create: fmt.Sprintf(tags, tagsOf(table))},
	}}
}

// These read from the rows whose codes are in the JSON array $1. FTS5 writes out all that it holds in memory at each
// statement and whenever a rowid goes down, so it is given a whole batch at once, in order, and not by triggers.
const (
	chosenRows  = "links.rowid IN (SELECT rowid FROM %[1]s WHERE code IN (SELECT value FROM json_each($1)))"
	chosenWords = "rowid, search FROM %[1]s AS links WHERE " + chosenRows + " AND lengthy = 0 ORDER BY rowid"
	chosenTags  = "tag.value, links.rowid FROM %[1]s AS links CROSS JOIN json_each(state, '$.tags') AS tag WHERE " +
		chosenRows + " AND tags <> char(10)"
)

func (dialect) Index(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code) error {
	return execForCodes(ctx, tx, codes,
		fmt.Sprintf("INSERT INTO %[2]s (rowid, search) SELECT "+chosenWords, table, wordsOf(table)),
		fmt.Sprintf("INSERT OR IGNORE INTO %[2]s SELECT "+chosenTags, table, tagsOf(table)),
	)
}

func (dialect) Unindex(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code) error {
	return execForCodes(ctx, tx, codes,
		fmt.Sprintf("INSERT INTO %[2]s (%[2]s, rowid, search) SELECT 'delete', "+chosenWords, table, wordsOf(table)),
		fmt.Sprintf("DELETE FROM %[2]s WHERE (tag, link) IN (SELECT "+chosenTags+")", table, tagsOf(table)),
	)
}

func execForCodes(ctx context.Context, tx *sql.Tx, codes []domain.Code, statements ...string) error {
	if len(codes) == 0 {
		return nil
	}
	array, err := json.Marshal(codes)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, string(array)); err != nil {
			return err
		}
	}
	return nil
}

func (dialect) Lookups(table string, tag domain.Tag, words []string) []dashboard.Lookup {
	var lookups []dashboard.Lookup
	if tag != "" {
		query := "SELECT link FROM " + tagsOf(table) + " WHERE tag = $1"
		lookups = append(lookups, dashboard.Lookup{Query: query, Args: []any{string(tag)}})
	}
	if match := matchAllTrigrams(words); match != "" {
		query := fmt.Sprintf(`SELECT rowid AS link FROM %s WHERE %[1]s MATCH $1
			UNION ALL SELECT rowid FROM %s WHERE lengthy = 1`, wordsOf(table), table)
		lookups = append(lookups, dashboard.Lookup{Query: query, Args: []any{match}})
	}
	return lookups
}

// matchAllTrigrams gives the FTS5 query for texts that have every trigram of the words. It is empty if they have none.
func matchAllTrigrams(words []string) string {
	var quoted []string
	for _, word := range words {
		characters := []rune(word)
		for i := range len(characters) - trigramLength + 1 {
			trigram := string(characters[i : i+trigramLength])
			quoted = append(quoted, `"`+strings.ReplaceAll(trigram, `"`, `""`)+`"`)
		}
	}
	slices.Sort(quoted)
	return strings.Join(slices.Compact(quoted), " AND ")
}
