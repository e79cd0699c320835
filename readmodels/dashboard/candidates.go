package dashboard

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// These queries serve commands, which must not act on a stale answer. So each says how
// far into the log it has seen, and the command reads the rest from the log itself.

// reuseCandidates bounds how many interchangeable links are given. Any one of them will do.
const reuseCandidates = 100

// LinksLike gives an owner's active links that may treat visitors as a new one would, oldest first.
// They are plain, and on its short domain.
func (q *Queries) LinksLike(ctx context.Context, wanted domain.NewLink) ([]domain.Code, eventstore.Position, error) {
	seen, err := q.seen(ctx)
	if err != nil {
		return nil, seen, err
	}
	var expiresAt int64
	if !wanted.ExpiresAt.IsZero() {
		expiresAt = wanted.ExpiresAt.UnixMicro()
	}
	// Text in the state has its quotes escaped, so only the field itself can match.
	permanence := `state NOT LIKE '%"permanent":true%'`
	if wanted.Permanent {
		permanence = `state LIKE '%"permanent":true%'`
	}
	// No index covers a column with "+ 0" after it, so the planner keeps to the index of destinations.
	query := fmt.Sprintf(`SELECT state FROM %s
		WHERE domain = $3 AND address = $4 AND target = $1 AND standing = 'active' AND expires_at + 0 = $2 AND %s
			AND $5 IN ('', external_id)
		ORDER BY created_at + 0, code LIMIT %d`, q.tables.links(), permanence, reuseCandidates)
	target := q.tables.targetOf(wanted.Owner, wanted.ShortDomain, true, wanted.URL)
	externalID := q.tables.sealer.Conceal(string(wanted.ExternalID))
	links, err := q.tables.readLinks(ctx, q.tables.db, query,
		target, expiresAt, reversed(wanted.URL.Host()), q.tables.addressOf(wanted.URL), externalID)
	codes := make([]domain.Code, len(links))
	for i, link := range links {
		codes[i] = link.Code
	}
	return codes, seen, err
}

// Admins gives the accounts that are working admins.
func (q *Queries) Admins(ctx context.Context) ([]domain.AccountID, eventstore.Position, error) {
	seen, err := q.seen(ctx)
	if err != nil {
		return nil, seen, err
	}
	query := "SELECT state FROM " + q.tables.entries() +
		` WHERE kind = $1 AND state LIKE '%"admin"%' ORDER BY created_at`
	accounts, err := readStates[domain.Account](ctx, q.tables.db, query, string(accountKind))
	var ids []domain.AccountID
	for _, account := range accounts {
		if account.IsWorkingAdmin() {
			ids = append(ids, account.ID)
		}
	}
	return ids, seen, err
}

// seen gives a position up to which any later query sees everything. It first lets the tables catch up, if they can.
func (q *Queries) seen(ctx context.Context) (eventstore.Position, error) {
	if _, err := q.Await(ctx); err != nil {
		return eventstore.Position{}, err
	}
	progress, err := q.tables.Progress(ctx)
	return progress.Bookmark.Position, err
}
