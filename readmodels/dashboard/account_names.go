package dashboard

import (
	"context"
	"slices"
	"strings"

	"linkledger/domain"
)

// AccountsNamed gives the accounts that have a name in any case, oldest first. It fails if the tables are behind the
// log, since an account could then be missing.
func (q *Queries) AccountsNamed(ctx context.Context, name string) ([]domain.Account, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	// The databases fold case differently, so the names are compared here.
	query := "SELECT state FROM " + q.tables.entries() + " WHERE kind = $1 ORDER BY created_at, id"
	accounts, err := readStates[domain.Account](ctx, q.tables.db, query, string(accountKind))
	isOther := func(account domain.Account) bool { return !strings.EqualFold(string(account.Name), name) }
	return slices.DeleteFunc(accounts, isOther), err
}
