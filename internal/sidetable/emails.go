package sidetable

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"linkledger/domain"
)

const emailPrefix = "email/"

// KeepEmail stores an account's e-mail address. The empty address erases it.
func (t *Table) KeepEmail(ctx context.Context, id domain.AccountID, address domain.EmailAddress) error {
	return asDashboardOutage(t.Put(ctx, emailPrefix+string(id), string(address)))
}

// Email gives an account's e-mail address, or "".
func (t *Table) Email(ctx context.Context, id domain.AccountID) (domain.EmailAddress, error) {
	address, err := t.Get(ctx, emailPrefix+string(id))
	return domain.EmailAddress(address), asDashboardOutage(err)
}

// Emails gives the e-mail addresses of those accounts that have one.
func (t *Table) Emails(ctx context.Context, ids []domain.AccountID) (map[domain.AccountID]domain.EmailAddress, error) {
	addresses := map[domain.AccountID]domain.EmailAddress{}
	for chunk := range slices.Chunk(ids, pageSize) {
		placeholders := make([]string, len(chunk))
		keys := make([]any, len(chunk))
		for i, id := range chunk {
			placeholders[i] = "$" + strconv.Itoa(i+1)
			keys[i] = emailPrefix + string(id)
		}
		rows, err := t.rows(ctx, "WHERE name IN ("+strings.Join(placeholders, ", ")+")", keys...)
		if err != nil {
			return nil, asDashboardOutage(err)
		}
		for _, row := range rows {
			addresses[domain.AccountID(strings.TrimPrefix(row.Key, emailPrefix))] = domain.EmailAddress(row.Value)
		}
	}
	return addresses, nil
}
