package dashboard

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// The short domains are one entry. No list reads it: it is kept so that a recovery can bring back what a log has lost.
const shortDomainsID = "all"

func shortDomainsKey(stream eventstore.Stream) (string, bool) {
	return shortDomainsID, stream == eventstore.ShortDomainStream
}

func shortDomainsEntry(domains domain.ShortDomains) (entry, domain.Revision) {
	revision, _ := domains.End()
	return entry{id: shortDomainsID, createdAt: domains.UpdatedAt}, revision
}

// StoredShortDomains gives the short domains, however far the tables are from the log.
func (t *Tables) StoredShortDomains(ctx context.Context) (domain.ShortDomains, error) {
	query := "SELECT state FROM " + t.entries() + " WHERE kind = $1"
	stored, err := readStates[domain.ShortDomains](ctx, t.db, query, string(shortDomainsKind))
	if len(stored) == 0 {
		return domain.ShortDomains{}, err
	}
	return stored[0], err
}

// shortDomainLookup finds the links of a short domain.
func (t *Tables) shortDomainLookup(name domain.ShortDomainName) Lookup {
	query := fmt.Sprintf("SELECT %s AS link FROM %s WHERE short_domain = $1 AND %s ORDER BY created_at",
		t.dialect.RowKey(), t.links(), everyOwner)
	return Lookup{Query: query, Args: []any{string(name)}}
}
