package storetest

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A call is one append or read of a stream, with what came of it.
type call struct {
	stream eventstore.Stream
	// appended is nil for a read.
	appended []eventstore.Record
	conflict bool
	read     []uuid.UUID
}

// step is the contract for one stream, whose state is the IDs in it.
func step(ids []uuid.UUID, c call) (bool, []uuid.UUID) {
	if c.appended == nil {
		return slices.Equal(c.read, ids), ids
	}
	from, batch := int(c.appended[0].Revision), idsOf(c.appended)
	if from == len(ids) {
		return !c.conflict, slices.Concat(ids, batch)
	}
	repeat := from+len(batch) <= len(ids) && slices.Equal(ids[from:from+len(batch)], batch)
	return c.conflict != repeat, ids
}

//nolint:errcheck // Porcupine hands back the values that it was given.
var model = porcupine.Model{
	Init:  func() any { return []uuid.UUID(nil) },
	Step:  func(state, input, _ any) (bool, any) { return step(state.([]uuid.UUID), input.(call)) },
	Equal: func(a, b any) bool { return slices.Equal(a.([]uuid.UUID), b.([]uuid.UUID)) },
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byStream := map[eventstore.Stream][]porcupine.Operation{}
		for _, op := range history {
			byStream[op.Input.(call).stream] = append(byStream[op.Input.(call).stream], op)
		}
		return slices.Collect(maps.Values(byStream))
	},
}

func linearizable(t *testing.T, l log) {
	const callers, rounds, streams = 8, 30, 3
	clients := []log{l, l.client(), l.client()}
	histories := make([][]porcupine.Operation, callers)
	origin := time.Now()
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			random := rand.New(
				rand.NewPCG(1, uint64(caller)),
			) //nolint:gosec // Seeded, so that every run makes the same choices.
			do := func(c call) call {
				client, began := clients[random.IntN(len(clients))], time.Since(origin)
				var err error
				if c.appended == nil {
					var records []eventstore.Record
					records, err = client.ReadStream(t.Context(), c.stream)
					c.read = idsOf(records)
				} else {
					_, err = client.try(c.appended)
				}
				if c.conflict = errors.Is(err, eventstore.ErrConflict); err != nil && !c.conflict {
					t.Error(err)
				}
				histories[caller] = append(
					histories[caller],
					porcupine.Operation{
						ClientId: caller,
						Input:    c,
						Call:     int64(began),
						Return:   int64(time.Since(origin)),
					},
				)
				return c
			}
			for range rounds {
				stream := l.stream(fmt.Sprint(random.IntN(streams)))
				next := domain.Revision(len(do(call{stream: stream}).read))
				write := call{stream: stream, appended: Records(stream, next, 1+random.IntN(2))}
				for range 1 + random.IntN(2) {
					do(write)
				}
			}
		})
	}
	calling.Wait()
	if result := porcupine.CheckOperationsTimeout(
		model, slices.Concat(histories...), 2*time.Minute,
	); result != porcupine.Ok {
		t.Errorf("the linearizability check gave %s", result)
	}
}
