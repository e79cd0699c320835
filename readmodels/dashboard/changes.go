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
	// next is the revision that the next record must have.
	next domain.Revision
}

func (c change[S]) result() (S, error) { return eventstore.Fold(c.state, c.records...) }

// changesIn gives a change for everything of one kind that the records are about.
// selectByKey is a query that ends with its key column. keyOf picks out that kind's streams,
// and identify gives the key and the revision of a stored state.
func changesIn[K ~string, S eventstore.State[S]](
	ctx context.Context, tx *sql.Tx, read stateReader[S], selectByKey string, records []eventstore.Record,
	keyOf func(eventstore.Stream) (K, bool), identify func(S) (K, domain.Revision),
) ([]change[S], error) {
	var changes []change[S]
	var existing []K
	indexOf := map[K]int{}
	for _, record := range records {
		key, ours := keyOf(record.Stream)
		if _, seen := indexOf[key]; seen || !ours {
			continue
		}
		indexOf[key] = len(changes)
		changes = append(changes, change[S]{})
		if record.Revision > 0 {
			existing = append(existing, key)
		}
	}
	for keys := range slices.Chunk(existing, 200) {
		var args arguments
		query := selectByKey + " IN (" + addAll(&args, keys) + ")"
		stored, err := read(ctx, tx, query, args...)
		if errors.Is(err, errDamagedRow) {
			return nil, records[0].Fault(errDamagedRow)
		}
		if err != nil {
			return nil, err
		}
		for _, state := range stored {
			key, revision := identify(state)
			// A damaged state may name another key. Its own then has no state, and is refused below.
			if i, asked := indexOf[key]; asked {
				changes[i] = change[S]{state: state, next: revision + 1}
			}
		}
	}
	for _, record := range records {
		key, ours := keyOf(record.Stream)
		if !ours {
			continue
		}
		changed := &changes[indexOf[key]]
		if record.Revision != changed.next {
			return nil, record.Fault(fmt.Errorf("the dashboard expected revision %d", changed.next))
		}
		changed.records = append(changed.records, record)
		changed.next++
	}
	return changes, nil
}
