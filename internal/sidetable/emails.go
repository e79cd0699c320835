package sidetable

import (
	"context"
	"strings"

	"linkledger/domain"
)

const emailPrefix = "email/"

// KeepEmail stores an account's e-mail address. The empty address erases it.
func (t *Table) KeepEmail(ctx context.Context, id domain.AccountID, address domain.EmailAddress) error {
	return AsDashboardOutage(t.Put(ctx, emailPrefix+string(id), string(address)))
}

// Email gives an account's e-mail address, or "".
func (t *Table) Email(ctx context.Context, id domain.AccountID) (domain.EmailAddress, error) {
	address, err := t.Get(ctx, emailPrefix+string(id))
	return domain.EmailAddress(address), AsDashboardOutage(err)
}

// Emails gives the e-mail addresses of those accounts that have one.
func (t *Table) Emails(ctx context.Context, ids []domain.AccountID) (map[domain.AccountID]domain.EmailAddress, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = emailPrefix + string(id)
	}
	values, err := t.GetAll(ctx, keys)
	addresses := map[domain.AccountID]domain.EmailAddress{}
	for key, value := range values {
		addresses[domain.AccountID(strings.TrimPrefix(key, emailPrefix))] = domain.EmailAddress(value)
	}
	return addresses, AsDashboardOutage(err)
}
