package clickhouse

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A naming gives an account or a team its name. That is all that the API tells an analyst about either, so roles,
// tiers, suspensions and members are left out.
type naming struct {
	owner    domain.OwnerID
	name     string
	revision domain.Revision
	at       time.Time
}

// namingsOf gives the namings among the records.
func namingsOf(records []eventstore.Record) ([]naming, error) {
	events, err := decodeOnly(records,
		domain.AccountCreated{}, domain.AccountChanged{}, domain.TeamCreated{}, domain.TeamRenamed{},
	)
	if err != nil {
		return nil, err
	}
	namings := make([]naming, len(events))
	for i, event := range events {
		account, _ := event.Stream.Account()
		team, _ := event.Stream.Team()
		switch e := event.Body.(type) {
		case domain.AccountCreated:
			namings[i] = naming{owner: account.Owner(), name: string(e.Name)}
		case domain.AccountChanged:
			namings[i] = naming{owner: account.Owner(), name: string(e.Name)}
		case domain.TeamCreated:
			namings[i] = naming{owner: team.Owner(), name: string(e.Name)}
		case domain.TeamRenamed:
			namings[i] = naming{owner: team.Owner(), name: string(e.Name)}
		}
		namings[i].revision = event.Revision
		namings[i].at = event.Time
	}
	return namings, nil
}

func (d *Database) insertNamings(ctx context.Context, generation string, namings []naming) error {
	if len(namings) == 0 {
		return nil
	}
	return d.insert(ctx, "owner_names",
		column(namings, func(*naming) string { return generation }),
		column(namings, func(n *naming) string { return string(n.owner) }),
		column(namings, func(n *naming) uint32 { return uint32(n.revision) }),
		column(namings, func(n *naming) bool { return n.owner.IsTeam() }),
		column(namings, func(n *naming) string { return n.name }),
		column(namings, func(n *naming) time.Time { return n.at }),
	)
}
