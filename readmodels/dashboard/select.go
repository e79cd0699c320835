package dashboard

import (
	"context"
	"fmt"
	"math"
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

// domainCondition matches a domain and its subdomains in a column. Reversed, they all begin with the same text, which
// ends in a dot. A slash is the next byte after a dot, so it ends the range.
func domainCondition(args *arguments, column string, name domain.Domain) string {
	start := reversed(string(name))
	return column + " >= " + args.add(start) + " AND " + column + " < " + args.add(strings.TrimSuffix(start, ".")+"/")
}

// everyOwner is true of every row. Only a query that states it can use the index of all links from the newest.
// PostgreSQL would otherwise use that index for a large owner too, and pass over every newer link of the others.
const everyOwner = "code <> ''"

// hasExternalID is written out, so that the planner can match it with the index of external IDs.
const hasExternalID = "external_id <> ''"

// conditions builds the WHERE of a filter. domainColumn is indexedDomain or unindexedDomain.
func (t *Tables) conditions(args *arguments, filter Filter, domainColumn string, now time.Time) string {
	conditions := []string{"TRUE"}
	where := func(condition string) { conditions = append(conditions, condition) }
	if filter.Owner != "" {
		where("owner = " + args.add(string(filter.Owner)))
	} else if filter.EverOwnedBy == "" && filter.OwnLinksOf == "" {
		where(everyOwner)
	}
	if filter.ExternalID != "" {
		where("external_id = " + args.add(t.sealer.Conceal(string(filter.ExternalID))) + " AND " + hasExternalID)
	}
	if filter.EverOwnedBy != "" {
		where(t.tiedCondition(args, filter.EverOwnedBy, tieOwned, tieMade, tieRetargeted))
	}
	if filter.OwnLinksOf != "" {
		where(t.tiedCondition(args, filter.OwnLinksOf.Owner(), tieOwned, tieMade, tieChanged))
	}
	if !filter.CreatedFrom.IsZero() {
		where("created_at >= " + args.add(filter.CreatedFrom.UnixMicro()))
	}
	if !filter.CreatedTo.IsZero() {
		where("created_at < " + args.add(filter.CreatedTo.UnixMicro()))
	}
	if filter.isListedByShortDomain() {
		where("short_domain = " + args.add(string(filter.ShortDomain)))
	} else if filter.ShortDomain != "" {
		where("short_domain || '' = " + args.add(string(filter.ShortDomain)))
	}
	if filter.Domain != "" {
		where(t.leadsToCondition(args, domainColumn, filter.Domain))
	}
	if !filter.EverLedTo.isZero() {
		where(t.everLedToCondition(args, filter.EverLedTo))
	}
	if filter.Tag != "" {
		where(t.dialect.TagCondition(args.add(string(filter.Tag))))
	}
	if condition := t.dialect.SearchIndexes(t.links()).Condition; condition != "" && filter.Search != "" {
		where(condition)
	}
	for _, word := range filter.words() {
		where(searchCondition(args, word))
	}
	if foldsToNothing(filter.Search) {
		where("FALSE")
	}
	if filter.Status != "" {
		where(statusCondition(args, filter.Status, now))
	}
	return strings.Join(conditions, " AND ")
}

// statusCondition restates domain.StatusAt.
func statusCondition(args *arguments, status domain.Status, now time.Time) string {
	instant := args.add(now.UnixMicro())
	unexpired := "(expires_at = 0 OR expires_at > " + instant + ")"
	switch status {
	case domain.StatusExpired:
		return "expires_at > 0 AND expires_at <= " + instant
	case domain.StatusScheduled:
		// SQLite prefers the index of starts to a scan from the newest link only for a range with two ends.
		return fmt.Sprintf("starts_at > %s AND starts_at < %d AND starts_at > 0 AND %s",
			instant, int64(math.MaxInt64), unexpired)
	case domain.StatusActive:
		return "standing = 'active' AND starts_at <= " + instant + " AND " + unexpired
	default:
		// The second part follows from the first, but the planner uses the partial index only if it is stated.
		return "standing = " + args.add(string(status)) + " AND standing <> 'active' AND " + unexpired
	}
}

// isListedByShortDomain reports whether the index of short domains is the one to list by. An owner's links, and those
// that are not active, have indexes of their own, which are usually shorter.
func (f Filter) isListedByShortDomain() bool {
	return f.ShortDomain != "" && f.Owner == "" && (f.Status == "" || f.Status == domain.StatusActive)
}

// No index covers an expression, so the second of each pair keeps the planner off the index that the first would use.
const (
	indexedDomain, unindexedDomain = "domain", "domain || ''"
	indexedOrder, unindexedOrder   = "created_at DESC, code DESC", "created_at + 0 DESC, code DESC"
)

// condition compares a link with the cursor, and begins with AND. It is empty for the zero cursor.
func (c cursor) condition(args *arguments, operator string) string {
	if c == (cursor{}) {
		return ""
	}
	return " AND (created_at, code) " + operator + " (" + args.add(c.createdAt) + ", " + args.add(c.key) + ")"
}

// Due gives the links that may need upkeep, up to limit for each cause:
// an expiry that is not yet recorded, or a retention that has run out.
func (t *Tables) Due(ctx context.Context, keep domain.Retention, now time.Time, limit int) ([]domain.Link, error) {
	waits := map[string]time.Duration{"expiry_due": 0}
	if keep.Deleted > 0 {
		waits["deleted_at"] = keep.Deleted
	}
	if keep.Expired > 0 {
		waits["retained_from"] = keep.Expired
	}
	var due []domain.Link
	for column, wait := range waits {
		// A link with an open report or a held account is not purged, and must not take the place of one that is.
		purgeable := fmt.Sprintf(" AND NOT EXISTS (SELECT 1 FROM %s AS report WHERE %s) AND %s",
			t.entries(), onLink("report", "links.code", "'open'"), t.noHeldAccountCondition())
		if column == "expiry_due" {
			purgeable = ""
		}
		query := fmt.Sprintf("SELECT state FROM %s AS links WHERE %s > 0 AND %[2]s <= $1%s ORDER BY %[2]s LIMIT %[4]d",
			t.links(), column, purgeable, limit)
		links, err := t.readLinks(ctx, t.db, query, now.Add(-wait).UnixMicro())
		if err != nil {
			return nil, err
		}
		due = append(due, links...)
	}
	return due, nil
}
