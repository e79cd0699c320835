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

// A change is a stored state, and the records that follow it.
type change[S eventstore.State[S]] struct {
	state   S
	records []eventstore.Record
}

func (c change[S]) result() (S, error) { return eventstore.Fold(c.state, c.records...) }

// changesIn gives a change for everything of one kind that the records are about.
// selectByKey is a query up to its key column, and keyOf picks out that kind's streams.
func changesIn[K ~string, S eventstore.State[S]](
	ctx context.Context, tx *sql.Tx, selectByKey string, records []eventstore.Record,
	keyOf func(eventstore.Stream) (K, bool), identify func(S) (K, domain.Revision),
) ([]change[S], error) {
	var changed, existing []K
	states, next := map[K]change[S]{}, map[K]domain.Revision{}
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
			states[key], next[key] = change[S]{state: state}, revision+1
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
		states[key], next[key] = change[S]{states[key].state, append(states[key].records, record)}, record.Revision+1
	}
	changes := make([]change[S], len(changed))
	for i, key := range changed {
		changes[i] = states[key]
	}
	return changes, nil
}
