package dashboard

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ProgressTable is the table that a database has once it has held a dashboard.
const ProgressTable = "dashboard_progress"

// ReadMarks gives the mark of the live tables, whichever log they come from. It changes nothing.
func ReadMarks(ctx context.Context, db *sql.DB) ([]eventstore.Mark, error) {
	var source, text string
	const query = "SELECT source, checkpoint FROM dashboard_progress WHERE suffix = ''"
	err := db.QueryRowContext(ctx, query).Scan(&source, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, unavailable(err)
	}
	epoch, _, _ := strings.Cut(source, "/")
	// A damaged bookmark is left zero, so that it does not stop the rebuild that repairs it.
	at, _ := eventstore.ParseBookmark(text)
	return []eventstore.Mark{{Epoch: domain.Epoch(epoch), Bookmark: at}}, nil
}

// StoredAccounts gives up to limit accounts that follow an ID, in order, however far the tables are from the log.
func (t *Tables) StoredAccounts(ctx context.Context, after domain.AccountID, limit int) ([]domain.Account, error) {
	query := "SELECT state FROM " + t.entries() + " WHERE kind = $1 AND id > $2 ORDER BY id LIMIT $3"
	return readStates[domain.Account](ctx, t.db, query, string(accountKind), string(after), limit)
}

// StoredTeams is StoredAccounts for teams.
func (t *Tables) StoredTeams(ctx context.Context, after domain.TeamID, limit int) ([]domain.Team, error) {
	query := "SELECT state FROM " + t.entries() + " WHERE kind = $1 AND id > $2 ORDER BY id LIMIT $3"
	return readStates[domain.Team](ctx, t.db, query, string(teamKind), string(after), limit)
}
