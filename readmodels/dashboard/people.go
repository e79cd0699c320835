package dashboard

import (
	"context"
	"strings"

	"linkledger/domain"
)

// isNamed is written out, so that the planner can match it with the index of names.
const isNamed = "name <> ''"

// foldCase gives a name as its column holds it. The databases fold case differently, so it is done here.
// Accents are kept, unlike in a search: a whole name picks who gets links or a role, and Åsa is not Asa.
func foldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// Accounts lists the accounts whose names hold some text, whatever its case and accents, oldest first.
// The text may be empty.
func (q *Queries) Accounts(ctx context.Context, text, cursorText string, limit int) (Page[domain.Account], error) {
	var args arguments
	condition := " AND " + searchCondition(&args, foldForSearch(text))
	if foldsToNothing(text) {
		condition += " AND FALSE"
	}
	return listEntries(ctx, q, accountKind, condition, args, cursorText, limit, accountCursor)
}

func accountCursor(account domain.Account) string {
	return cursorAt(account.CreatedAt, string(account.ID))
}

// Teams lists every team, oldest first.
func (q *Queries) Teams(ctx context.Context, cursorText string, limit int) (Page[domain.Team], error) {
	cursorOf := func(team domain.Team) string { return cursorAt(team.CreatedAt, string(team.ID)) }
	return listEntries(ctx, q, teamKind, "", nil, cursorText, limit, cursorOf)
}

// OwnersNamed gives the accounts and teams that have a name in any case, oldest first. It fails if the tables are
// behind the log, since one could then be missing.
func (q *Queries) OwnersNamed(ctx context.Context, name string) ([]domain.NamedOwner, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	// The state of either kind has the fields of a NamedOwner.
	query := "SELECT state FROM " + q.tables.entries() + " WHERE name = $1 AND " + isNamed + " ORDER BY created_at, id"
	return readStates[domain.NamedOwner](ctx, q.tables.db, query, foldCase(name))
}

// memberPattern is a LIKE pattern for the state of an account whose role in a team begins in some way.
// Text in the state has its quotes escaped, so only a membership itself can match.
func memberPattern(team domain.TeamID, role domain.TeamRole) string {
	return `%"` + string(team) + `":"` + string(role) + `%`
}

// Members lists the accounts in a team, oldest first.
func (q *Queries) Members(
	ctx context.Context, team domain.TeamID, cursorText string, limit int,
) (Page[domain.Account], error) {
	var args arguments
	condition := " AND state LIKE " + args.add(memberPattern(team, ""))
	return listEntries(ctx, q, accountKind, condition, args, cursorText, limit, accountCursor)
}

// Managers gives those of a team who can still act. It fails if the tables are behind the log.
func (q *Queries) Managers(ctx context.Context, team domain.TeamID) ([]domain.AccountID, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	query := "SELECT state FROM " + q.tables.entries() + " WHERE kind = $1 AND state LIKE $2 ORDER BY id"
	pattern := memberPattern(team, domain.TeamManager)
	accounts, err := readStates[domain.Account](ctx, q.tables.db, query, string(accountKind), pattern)
	var ids []domain.AccountID
	for _, account := range accounts {
		if account.MemberOf(team).Manages() {
			ids = append(ids, account.ID)
		}
	}
	return ids, err
}

// NeedsManager reports whether a team has a member besides one who is leaving.
func (q *Queries) NeedsManager(ctx context.Context, team domain.TeamID, leaving domain.AccountID) (bool, error) {
	query := "SELECT EXISTS (SELECT 1 FROM " + q.tables.entries() + " WHERE kind = $1 AND id <> $2 AND state LIKE $3)"
	var needs bool
	row := q.tables.db.QueryRowContext(ctx, query, string(accountKind), string(leaving), memberPattern(team, ""))
	err := row.Scan(&needs)
	return needs, unavailable(err)
}

// RunningTransfers gives the accounts whose links are still being given away.
func (t *Tables) RunningTransfers(ctx context.Context) ([]domain.AccountID, error) {
	query := "SELECT id FROM " + t.entries() + " WHERE kind = $1 AND status = $2"
	return readColumn[domain.AccountID](ctx, t.db, query, string(accountKind), unsettled)
}
