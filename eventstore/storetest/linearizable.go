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

// perform makes the call, and gives it back with what came of it.
func perform(t *testing.T, client log, c call) call {
	var err error
	if c.appended == nil {
		var records []eventstore.Record
		records, err = client.ReadStream(t.Context(), c.stream)
		c.read = idsOf(records)
	} else {
		_, err = client.try(c.appended)
	}
	c.conflict = errors.Is(err, eventstore.ErrConflict)
	if err != nil && !c.conflict {
		t.Error(err)
	}
	return c
}

func linearizable(t *testing.T, l log) {
	const callers, rounds, streams = 8, 30, 3
	clients := []log{l, l.client(), l.client()}
	histories := make([][]porcupine.Operation, callers)
	origin := time.Now()
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			//nolint:gosec // Seeded, so that every run makes the same choices.
			random := rand.New(rand.NewPCG(1, uint64(caller)))
			do := func(c call) call {
				op := porcupine.Operation{ClientId: caller, Call: int64(time.Since(origin))}
				c = perform(t, clients[random.IntN(len(clients))], c)
				op.Input = c
				op.Return = int64(time.Since(origin))
				histories[caller] = append(histories[caller], op)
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
	result := porcupine.CheckOperationsTimeout(model, slices.Concat(histories...), 2*time.Minute)
	if result != porcupine.Ok {
		t.Errorf("the linearizability check gave %s", result)
	}
}
