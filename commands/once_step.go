package commands

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A step is one change that a request makes to one stream. The zero step is that of a
// request with no idempotency key: it was never done before, and leaves no trace.
type step struct {
	request *keyedRequest
	stream  eventstore.Stream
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
	return step{request: request, stream: stream, id: domain.StepID(id)}
}

// findEarlier reports whether an earlier sending of the request has done the step, in a stream that was loaded up to
// the revision last. If so, it gives the stream's revision just after the step.
func (s step) findEarlier(ctx context.Context, last domain.Revision) (domain.Revision, bool, error) {
	if s.request == nil {
		return last, false, nil
	}
	state := s.request.current()
	revision, done := state.Unchanged[s.id]
	if !done {
		var err error
		revision, done, err = s.findEvents(ctx, last)
		if err != nil {
			return last, false, err
		}
	}
	if !done && !state.Finished {
		return last, false, nil
	}
	s.request.mu.Lock()
	defer s.request.mu.Unlock()
	s.request.repeated = true
	return min(revision, last), true, nil
}

// findEvents gives the revision of the step's last event, or last if it has none. A key's stream is written before
// any of its steps, so only events that are later in the log are searched, and none at all for a new key.
func (s step) findEvents(ctx context.Context, last domain.Revision) (revision domain.Revision, found bool, err error) {
	if last == eventstore.NoStream {
		return last, false, nil
	}
	log := s.request.service.store
	// This is read afresh, since another sending may have begun after this one did.
	accepted, used, err := eventstore.ReadFirst(ctx, log, s.request.stream)
	if err != nil || !used {
		return last, false, err
	}
	start, err := eventstore.SeekAfter(ctx, log, s.stream, accepted.Position, last+1)
	if err != nil {
		return last, false, err
	}
	revision = last
	for record, err := range eventstore.Scan(ctx, log, s.stream, start, last+1) {
		if err != nil {
			return last, false, err
		}
		envelope, err := eventstore.DecodeEnvelope(record)
		if err != nil {
			return last, false, err
		}
		if envelope.Step == s.id {
			revision, found = record.Revision, true
		} else if found {
			break // A step's events are one append, so they lie together.
		}
	}
	return revision, found, nil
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
