package dashboard

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
)

// arguments collects a statement's values while its text is built.
type arguments []any

// add appends a value and gives its placeholder.
func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

func addAll[K ~string](args *arguments, keys []K) string {
	placeholders := make([]string, len(keys))
	for i, key := range keys {
		placeholders[i] = args.add(string(key))
	}
	return strings.Join(placeholders, ", ")
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// domainCondition matches a domain and its subdomains. Reversed, they all begin with the same text, which ends in a
// dot. A slash is the next byte after a dot, so it ends the range.
func domainCondition(args *arguments, name domain.Domain) string {
	start := reversed(string(name))
	return "domain >= " + args.add(start) + " AND domain < " + args.add(strings.TrimSuffix(start, ".")+"/")
}

// selectLinks builds the query for a page of links, newest first.
func (t *Tables) selectLinks(
	ctx context.Context, filter Filter, after cursor, limit int, now time.Time,
) (string, arguments, error) {
	picked, args := t.pickLinks(filter, now)
	if after != (cursor{}) {
		picked += " AND (created_at, code) < (" + args.add(after.createdAt) + ", " + args.add(after.key) + ")"
	}
	order := "created_at"
	if filter.Tag != "" {
		rare, err := t.dialect.IsRareTag(ctx, t.db, t.links(), filter.Tag)
		if err != nil {
			return "", nil, unavailable(err)
		}
		if rare {
			// No index gives this order, so the planner starts from the index of tags.
			order += " + 0"
		}
	}
	return fmt.Sprintf("SELECT state %s ORDER BY %s DESC, code DESC LIMIT %d", picked, order, limit), args, nil
}

// pickLinks builds the FROM and WHERE of a filter.
func (t *Tables) pickLinks(filter Filter, now time.Time) (string, arguments) {
	var args arguments
	conditions := []string{"TRUE"}
	where := func(condition string) { conditions = append(conditions, condition) }
	if filter.Owner != "" {
		where("owner = " + args.add(string(filter.Owner)))
	}
	if filter.Domain != "" {
		where(domainCondition(&args, filter.Domain))
	}
	if filter.Tag != "" {
		where(t.dialect.TagCondition(args.add(string(filter.Tag))))
	}
	if condition := t.dialect.SearchIndexes(t.links()).Condition; condition != "" && filter.Search != "" {
		where(condition)
	}
	for word := range strings.FieldsSeq(strings.ToLower(filter.Search)) {
		where("search LIKE " + args.add("%"+likeEscaper.Replace(word)+"%") + ` ESCAPE '\'`)
	}
	if filter.Status == domain.StatusExpired {
		where("expires_at > 0 AND expires_at <= " + args.add(now.UnixMicro()))
	} else if filter.Status != "" {
		where("standing = " + args.add(string(filter.Status)))
		where("(expires_at = 0 OR expires_at > " + args.add(now.UnixMicro()) + ")")
		if filter.Status != domain.StatusActive {
			// This follows from the standing, but the planner uses the partial index only if it is stated.
			where("standing <> 'active'")
		}
	}
	return "FROM " + t.links() + " WHERE " + strings.Join(conditions, " AND "), args
}

// Due gives the links that may need upkeep, up to limit for each cause:
// an expiry that is not yet recorded, or a retention that has run out.
func (t *Tables) Due(ctx context.Context, keep domain.Retention, now time.Time, limit int) ([]domain.Link, error) {
	waits := map[string]time.Duration{"expiry_due": 0}
	if keep.Deleted > 0 {
		waits["deleted_at"] = keep.Deleted
	}
	if keep.Expired > 0 {
		waits["expires_at"] = keep.Expired
	}
	var due []domain.Link
	for column, wait := range waits {
		query := fmt.Sprintf(
			"SELECT state FROM %s WHERE %s > 0 AND %[2]s <= $1 ORDER BY %[2]s LIMIT %d", t.links(), column, limit,
		)
		links, err := readStates[domain.Link](ctx, t.db, query, now.Add(-wait).UnixMicro())
		if err != nil {
			return nil, err
		}
		due = append(due, links...)
	}
	return due, nil
}
