package eventstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	fastjson "github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"linkledger/domain"
)

// An Envelope is what every event says about itself.
type Envelope struct {
	ID       uuid.UUID        `json:"id"`
	Stream   Stream           `json:"stream"`
	Revision domain.Revision  `json:"revision"`
	Type     domain.EventType `json:"type"`
	Version  int              `json:"version"`
	// Operation is shared by the events of one command, and so by those of one append.
	Operation uuid.UUID `json:"operation"`
	// Time is from our clock, in UTC microseconds, and never decreases in a stream.
	Time  time.Time    `json:"time"`
	Actor domain.Actor `json:"actor"`
	// Step is set on the events of a request with an idempotency key, so that a repeat can find them.
	Step domain.StepID `json:"step,omitempty"`
}

// An Event is a decoded Record.
type Event struct {
	Envelope
	Body domain.Event
}

// Fact gives the event in the form that the domain applies.
func (e Event) Fact() domain.Fact {
	return domain.Fact{Event: e.Body, Revision: e.Revision, At: e.Time, Actor: e.Actor}
}

// Encode serialises an event, filling in its type and version and salting its private values.
func Encode(envelope Envelope, body domain.Event) (Record, error) {
	return formats.encode(envelope, body)
}

func (t formatTable) encode(envelope Envelope, body domain.Event) (Record, error) {
	envelope.Type = body.Type()
	format, known := t.newest[envelope.Type]
	if !known {
		return Record{}, fmt.Errorf("event type %s has no stored format", envelope.Type)
	}
	envelope.Version = format.key.version
	record := Record{ID: envelope.ID, Stream: envelope.Stream, Revision: envelope.Revision, Type: envelope.Type}
	var envelopeErr, dataErr, privateErr error
	record.Envelope, envelopeErr = json.Marshal(envelope)
	public, private := format.split(body)
	record.Data, dataErr = json.Marshal(public)
	record.Private, privateErr = json.Marshal(private)
	if err := errors.Join(envelopeErr, dataErr, privateErr); err != nil {
		return Record{}, fmt.Errorf("encode %s: %w", envelope.Type, err)
	}
	return record, nil
}

// DecodeEnvelope reads a record's envelope, and checks it against the fields that the record is found by.
func DecodeEnvelope(record Record) (Envelope, error) {
	var e Envelope
	if err := fastjson.Unmarshal(record.Envelope, &e); err != nil {
		return Envelope{}, record.Fault(fmt.Errorf("read its envelope: %w", err))
	}
	if e.ID != record.ID || e.Stream != record.Stream || e.Revision != record.Revision || e.Type != record.Type {
		return Envelope{}, record.Fault(errors.New("its envelope belongs to another event"))
	}
	return e, nil
}

// Decode reads a record, upcasting an old version. It fails with a *RecordError.
func Decode(record Record) (Event, error) { return formats.decode(record) }

func (t formatTable) decode(record Record) (event Event, err error) {
	if event.Envelope, err = DecodeEnvelope(record); err != nil {
		return Event{}, err
	}
	format, known := t.byKey[formatKey{event.Type, event.Version}]
	if !known {
		return Event{}, record.Fault(
			fmt.Errorf("version %d of %s is unknown; a newer release may have written it", event.Version, event.Type),
		)
	}
	if event.Body, err = format.decode(record); err != nil {
		return Event{}, record.Fault(err)
	}
	return event, nil
}
