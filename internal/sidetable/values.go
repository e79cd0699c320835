package sidetable

import (
	"context"

	"linkledger/domain"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/dashboard"
)

// The values that are read or written while a request is being answered.

const (
	contactPrefix = "contact/"
	// inheritedKeyRow names the signing key of a log from before logs recorded theirs.
	inheritedKeyRow = "audit/public-key"
)

// KeepContact stores how to reach a reporter. The empty contact erases it.
func (t *Table) KeepContact(ctx context.Context, id domain.ReportID, contact domain.Contact) error {
	return AsDashboardOutage(t.Put(ctx, contactPrefix+string(id), string(contact)))
}

// Contact gives how to reach a reporter, or "".
func (t *Table) Contact(ctx context.Context, id domain.ReportID) (domain.Contact, error) {
	contact, err := t.Get(ctx, contactPrefix+string(id))
	return domain.Contact(contact), AsDashboardOutage(err)
}

// InheritedSigningKey gives the key of a log from before logs recorded theirs, or "".
func (t *Table) InheritedSigningKey(ctx context.Context) (domain.PublicKey, error) {
	key, err := t.Get(ctx, inheritedKeyRow)
	return domain.PublicKey(key), AsDashboardOutage(err)
}

// AsDashboardOutage makes a failure look to clients like one of the dashboard, which is on the same server.
func AsDashboardOutage(err error) error { return sqldb.Wrap(dashboard.ErrUnavailable, err) }
