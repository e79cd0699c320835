package dashboard

import (
	"context"
	"database/sql"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// The table of tags counts each owner's links that have a tag, purged ones aside. The empty party stands for all owners
// together. No count is 0.
const tagsSchema = `CREATE TABLE %s (
	party %s NOT NULL, tag %[2]s NOT NULL, links BIGINT NOT NULL, PRIMARY KEY (party, tag))`

func (t *Tables) tags() string { return "dashboard_tag_counts" + t.suffix }

type partyAndTag struct {
	party domain.OwnerID
	tag   domain.Tag
}

// tagChanges are what a batch of events adds to the counts.
type tagChanges map[partyAndTag]int

func (c tagChanges) add(before, after domain.Link) {
	c.count(before, -1)
	c.count(after, +1)
}

func (c tagChanges) count(link domain.Link, by int) {
	for _, tag := range link.Tags {
		c[partyAndTag{link.Owner, tag}] += by
		c[partyAndTag{"", tag}] += by
	}
}

func (t *Tables) putTags(ctx context.Context, tx *sql.Tx, changes tagChanges) error {
	maps.DeleteFunc(changes, func(_ partyAndTag, by int) bool { return by == 0 })
	for part := range slices.Chunk(slices.Collect(maps.Keys(changes)), rowsPerStatement) {
		var args, loweredArgs arguments
		var rows, lowered []string
		for _, key := range part {
			party, tag := string(key.party), string(key.tag)
			rows = append(rows, fmt.Sprintf("(%s, %s, %d)", args.add(party), args.add(tag), changes[key]))
			if changes[key] < 0 {
				condition := fmt.Sprintf("(party = %s AND tag = %s)", loweredArgs.add(party), loweredArgs.add(tag))
				lowered = append(lowered, condition)
			}
		}
		upsert := "INSERT INTO " + t.tags() + " AS counted VALUES " + strings.Join(rows, ", ") +
			" ON CONFLICT (party, tag) DO UPDATE SET links = counted.links + excluded.links"
		if _, err := tx.ExecContext(ctx, upsert, args...); err != nil {
			return err
		}
		if len(lowered) == 0 {
			continue
		}
		remove := "DELETE FROM " + t.tags() + " WHERE links = 0 AND (" + strings.Join(lowered, " OR ") + ")"
		if _, err := tx.ExecContext(ctx, remove, loweredArgs...); err != nil {
			return err
		}
	}
	return nil
}

// A TagCount says how many links have a tag.
type TagCount struct {
	Tag   domain.Tag
	Links int
}

// Tags lists an owner's tags, or with no owner everyone's, in the order of their bytes.
func (q *Queries) Tags(
	ctx context.Context, owner domain.OwnerID, cursorText string, limit int,
) (Page[TagCount], error) {
	after, err := parseTagCursor(cursorText)
	if err != nil {
		return Page[TagCount]{}, err
	}
	cursorOf := func(count TagCount) string { return base64.RawURLEncoding.EncodeToString([]byte(count.Tag)) }
	return readPage(ctx, q, limit, cursorOf, func() ([]TagCount, error) {
		query := "SELECT tag, links FROM " + q.tables.tags() + " WHERE party = $1 AND tag > $2 ORDER BY tag LIMIT $3"
		rows, err := q.tables.db.QueryContext(ctx, query, string(owner), after, limit+1)
		if err != nil {
			return nil, unavailable(err)
		}
		counts, err := sqldb.Collect(rows, func(rows *sql.Rows, count *TagCount) error {
			return rows.Scan(&count.Tag, &count.Links)
		})
		return counts, unavailable(err)
	})
}

// parseTagCursor gives the last tag of the page before.
func parseTagCursor(text string) (string, error) {
	tag, decodeErr := base64.RawURLEncoding.DecodeString(text)
	_, tagErr := domain.ParseTags([]string{string(tag)})
	if text != "" && (decodeErr != nil || tagErr != nil) {
		return "", ErrBadCursor
	}
	return string(tag), nil
}
