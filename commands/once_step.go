package commands

import (
	"context"
	"fmt"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A step is one change that a request makes to one stream. The zero step is that of a
// request with no idempotency key: it was never done before, and leaves no trace.
type step struct {
	request *keyedRequest
	id      domain.StepID
}

// beginStep names a request's next change to a stream. Each sending gets the same names in the same order.
func beginStep(ctx context.Context, op operation, stream eventstore.Stream) step {
	request := requestOf(ctx)
	if request == nil {
		return step{}
	}
	request.mu.Lock()
	defer request.mu.Unlock()
	request.op = op
	request.steps[stream]++
	const idBytes = 16
	id := request.derive(fmt.Sprintf("step %s %d", stream, request.steps[stream]), idBytes)
	return step{request: request, id: domain.StepID(id)}
}

// findEarlier reports whether an earlier sending of the request has done the step. If so, it gives the stream's
// records as they were just after it.
func (s step) findEarlier(records []eventstore.Record) ([]eventstore.Record, bool, error) {
	if s.request == nil {
		return nil, false, nil
	}
	s.request.mu.Lock()
	defer s.request.mu.Unlock()
	for i, record := range slices.Backward(records) {
		envelope, err := eventstore.DecodeEnvelope(record)
		if err != nil {
			return nil, false, err
		}
		if envelope.Step == s.id {
			s.request.repeated = true
			return records[:i+1], true, nil
		}
	}
	if !s.request.state.Finished {
		return nil, false, nil
	}
	s.request.repeated = true
	if revision, found := s.request.state.Unchanged[s.id]; found {
		records = records[:min(int(revision)+1, len(records))]
	}
	return records, true, nil
}

// completed notes whether the step wrote events, or found nothing to change.
func (s step) completed(w write) {
	if s.request == nil {
		return
	}
	s.request.mu.Lock()
	defer s.request.mu.Unlock()
	if len(w.events) > 0 {
		s.request.wrote = true
	} else {
		s.request.unchanged[s.id] = w.after
	}
}
