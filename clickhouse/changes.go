package clickhouse

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// projectedTables are those that the projection fills. Each has a partition for each generation.
var projectedTables = []string{"link_revisions", "moderation_steps", "owner_names"}

// changes are the rows that a batch of records adds to projectedTables.
type changes struct {
	revisions []revision
	steps     []step
	namings   []naming
}

func changesOf(ctx context.Context, log eventstore.StreamReader, records []eventstore.Record) (changes, error) {
	revisions, err := revisionsOf(ctx, log, records)
	if err != nil {
		return changes{}, err
	}
	steps, err := stepsOf(ctx, log, records)
	if err != nil {
		return changes{}, err
	}
	namings, err := namingsOf(records)
	return changes{revisions: revisions, steps: steps, namings: namings}, err
}

// insertChanges writes owners before their links, and links before their blocks, so that a join finds both sides.
func (d *Database) insertChanges(ctx context.Context, generation string, rows changes) error {
	if err := d.insertNamings(ctx, generation, rows.namings); err != nil {
		return err
	}
	if err := d.insertRevisions(ctx, generation, rows.revisions); err != nil {
		return err
	}
	return d.insertSteps(ctx, generation, rows.steps)
}

// decodeOnly decodes the records that have the type of one of the wanted events.
func decodeOnly(records []eventstore.Record, wanted ...domain.Event) ([]eventstore.Event, error) {
	var events []eventstore.Event
	for _, record := range records {
		if !slices.ContainsFunc(wanted, func(e domain.Event) bool { return e.Type() == record.Type }) {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}
