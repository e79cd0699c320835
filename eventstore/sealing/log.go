package sealing

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	fastjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Wrap gives a log that seals what is appended and opens what is read. Events from before it was sealed stay plain.
func (s *Sealer) Wrap(log eventstore.Store) eventstore.Store {
	if s == nil {
		return log
	}
	openAll := func(_ context.Context, records []eventstore.Record) error {
		for i, record := range records {
			records[i] = s.Open(record)
		}
		return nil
	}
	return sealedLog{Store: eventstore.RewriteReads(log, openAll), sealer: s}
}

type sealedLog struct {
	eventstore.Store
	sealer *Sealer
}

func (l sealedLog) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	sealed, err := l.sealAll(records)
	if err != nil {
		return eventstore.Position{}, err
	}
	return l.Store.Append(ctx, stream, expected, sealed...)
}

func (l sealedLog) AppendPair(ctx context.Context, first, second eventstore.Record) (eventstore.Position, bool, error) {
	first, firstErr := l.sealer.Seal(first)
	second, secondErr := l.sealer.Seal(second)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return eventstore.Position{}, false, err
	}
	return l.Store.AppendPair(ctx, first, second)
}

func (l sealedLog) AppendMany(ctx context.Context, records []eventstore.Record) error {
	sealed, err := l.sealAll(records)
	if err != nil {
		return err
	}
	return l.Store.AppendMany(ctx, sealed)
}

func (l sealedLog) sealAll(records []eventstore.Record) (sealed []eventstore.Record, err error) {
	sealed = make([]eventstore.Record, len(records))
	for i, record := range records {
		if sealed[i], err = l.sealer.Seal(record); err != nil {
			return nil, err
		}
	}
	return sealed, nil
}

// A sealed value is stored between these, in place of its salt and value.
const (
	sealedStart = `{"sealed":"`
	sealedEnd   = `"}`
)

// Seal gives a record with its private values sealed. Blanks, and values that are sealed already, stay as they are.
func (s *Sealer) Seal(record eventstore.Record) (eventstore.Record, error) {
	if s == nil {
		return record, nil
	}
	return withEachValue(record, func(name eventstore.PrivateName, value jsontext.Value) jsontext.Value {
		if value.Kind() != '{' || bytes.HasPrefix(value, []byte(sealedStart)) {
			return value
		}
		return jsontext.Value(sealedStart + s.seal(value, placeOf(record, name)) + sealedEnd)
	})
}

// Open undoes Seal. A value that does not open stays sealed, so that whoever needs it gets an error, and others can
// go on.
func (s *Sealer) Open(record eventstore.Record) eventstore.Record {
	if !bytes.Contains(record.Private, []byte(sealedStart)) {
		return record
	}
	opened, err := withEachValue(record, func(name eventstore.PrivateName, value jsontext.Value) jsontext.Value {
		sealed, isSealed := bytes.CutPrefix(value, []byte(sealedStart))
		if !isSealed {
			return value
		}
		plain, err := s.open(string(bytes.TrimSuffix(sealed, []byte(sealedEnd))), placeOf(record, name))
		if err != nil {
			return value
		}
		return plain
	})
	if err != nil {
		return record
	}
	return opened
}

// placeOf binds a value to its event and its name.
func placeOf(record eventstore.Record, name eventstore.PrivateName) []byte {
	return fmt.Appendf(nil, "event %x %d %s %s", record.ID[:], record.Revision, name, record.Stream)
}

func withEachValue(
	record eventstore.Record, change func(eventstore.PrivateName, jsontext.Value) jsontext.Value,
) (eventstore.Record, error) {
	var values map[eventstore.PrivateName]jsontext.Value
	err := fastjson.Unmarshal(record.Private, &values)
	for name, value := range values {
		values[name] = change(name, value)
	}
	if err == nil {
		record.Private, err = fastjson.Marshal(values, fastjson.Deterministic(true), jsontext.PreserveRawStrings(true))
	}
	if err != nil {
		return record, record.Fault(err)
	}
	return record, nil
}
