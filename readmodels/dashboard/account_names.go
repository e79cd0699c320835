package dashboard

import (
	"context"
	"strings"

	"linkledger/domain"
)

// AccountsNamed gives the accounts that have a name, oldest first. If none has it exactly, it gives those that have it
// in another case. It fails if the tables are behind the log, since an account could then be missing.
func (q *Queries) AccountsNamed(ctx context.Context, name string) ([]domain.Account, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	// The databases fold case differently, so the names are compared here.
	query := "SELECT state FROM " + q.tables.entries() + " WHERE kind = $1 ORDER BY created_at, id"
	accounts, err := readStates[domain.Account](ctx, q.tables.db, query, string(accountKind))
	var exact, alike []domain.Account
	for _, account := range accounts {
		if string(account.Name) == name {
			exact = append(exact, account)
		} else if strings.EqualFold(string(account.Name), name) {
			alike = append(alike, account)
		}
	}
	if len(exact) > 0 {
		return exact, err
	}
	return alike, err
}
