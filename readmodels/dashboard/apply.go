package dashboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Apply commits the records' rows and the checkpoint together, if the tables are still at from.
func (t *Tables) Apply(ctx context.Context, from eventstore.Checkpoint, records []eventstore.Record) error {
	return t.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error { return t.apply(ctx, tx, from, records) })
}

func (t *Tables) apply(ctx context.Context, tx *sql.Tx, from eventstore.Checkpoint, records []eventstore.Record) error {
	to := from
	if len(records) > 0 {
		to = records[len(records)-1].Checkpoint()
	}
	// This comes first because it also takes the lock that keeps other workers out.
	result, err := tx.ExecContext(ctx, "UPDATE dashboard_progress SET checkpoint = $1 WHERE suffix = $2 AND source = $3 AND checkpoint = $4",
		to.Text(), t.suffix, t.source, from.Text())
	if err != nil {
		return err
	}
	if moved, err := result.RowsAffected(); err != nil {
		return err
	} else if moved == 0 {
		return eventstore.ErrCheckpointMoved
	}
	if err := t.applyToLinks(ctx, tx, records); err != nil {
		return err
	}
	return t.applyToEntries(ctx, tx, records)
}

func (t *Tables) applyToLinks(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	links, err := evolve(ctx, tx, "SELECT state FROM "+t.links()+" WHERE code", records, eventstore.Stream.Link,
		func(l domain.Link) (domain.Code, domain.Revision) { return l.Code, l.Revision })
	if err != nil || len(links) == 0 {
		return err
	}
	rows := make([]Row, len(links))
	for i, link := range links {
		if rows[i], err = rowOf(link); err != nil {
			return err
		}
		if err := t.putAppeals(ctx, tx, link); err != nil {
			return err
		}
	}
	return t.dialect.PutLinks(ctx, tx, t.links(), rows)
}

// evolve gives the new state of everything of one kind that the records change.
// selectByKey is a query up to its key column, and keyOf picks out that kind's streams.
func evolve[K ~string, S eventstore.State[S]](
	ctx context.Context, tx *sql.Tx, selectByKey string, records []eventstore.Record,
	keyOf func(eventstore.Stream) (K, bool), identify func(S) (K, domain.Revision),
) ([]S, error) {
	var changed, existing []K
	states, next := map[K]S{}, map[K]domain.Revision{}
	for _, record := range records {
		key, ours := keyOf(record.Stream)
		if _, seen := next[key]; ours && !seen {
			changed, next[key] = append(changed, key), 0
			if record.Revision > 0 {
				existing = append(existing, key)
			}
		}
	}
	for keys := range slices.Chunk(existing, 200) {
		var args arguments
		stored, err := readStates[S](ctx, tx, selectByKey+" IN ("+addAll(&args, keys)+")", args...)
		if errors.Is(err, errDamagedRow) {
			return nil, records[0].Fault(errDamagedRow)
		} else if err != nil {
			return nil, err
		}
		for _, state := range stored {
			key, revision := identify(state)
			states[key], next[key] = state, revision+1
		}
	}
	for _, record := range records {
		key, ours := keyOf(record.Stream)
		if !ours {
			continue
		}
		if record.Revision != next[key] {
			return nil, record.Fault(fmt.Errorf("the dashboard expected revision %d", next[key]))
		}
		state, err := eventstore.Fold(states[key], record)
		if err != nil {
			return nil, err
		}
		states[key], next[key] = state, record.Revision+1
	}
	evolved := make([]S, len(changed))
	for i, key := range changed {
		evolved[i] = states[key]
	}
	return evolved, nil
}
