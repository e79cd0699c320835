package sealing

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Wrap gives a log that seals what is appended and opens what is read. Events from before it was sealed stay plain.
func (s *Sealer) Wrap(log eventstore.Store) eventstore.Store {
	if s == nil {
		return log
	}
	return sealedLog{Store: eventstore.RewriteReads(log, s.OpenAll), sealer: s}
}

// OpenAll is the eventstore.Rewrite that opens records.
func (s *Sealer) OpenAll(_ context.Context, records []eventstore.Record) error {
	if s == nil {
		return nil
	}
	for i, record := range records {
		records[i] = s.Open(record)
	}
	return nil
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

// emptyEnd ends a value that is empty. Sealing that would hide nothing, since a sealed value's length shows.
const emptyEnd = `,"value":""}`

// Seal gives a record with its private values sealed. Blanks stay as they are, as do values that are empty or sealed
// already.
func (s *Sealer) Seal(record eventstore.Record) (eventstore.Record, error) {
	if s == nil {
		return record, nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(record.Private))
	if start, err := decoder.ReadToken(); start.Kind() != '{' {
		return record, record.Fault(cmp.Or(err, errors.New("its private part is no object")))
	}
	sealed := make([]byte, 0, 3*len(record.Private))
	// The bytes before copied are in sealed already, or have been replaced there.
	copied := 0
	for decoder.PeekKind() == '"' {
		token, nameErr := decoder.ReadToken()
		name := eventstore.PrivateName(token.String())
		value, valueErr := decoder.ReadValue()
		if err := cmp.Or(nameErr, valueErr); err != nil {
			return record, record.Fault(err)
		}
		isPlain := value.Kind() == '{' && !bytes.HasPrefix(value, []byte(sealedStart))
		if !isPlain || bytes.HasSuffix(value, []byte(emptyEnd)) {
			continue
		}
		end := int(decoder.InputOffset())
		sealed = append(sealed, record.Private[copied:end-len(value)]...)
		sealed = append(sealed, sealedStart...)
		sealed = s.appendSealed(sealed, value, placeOf(record, name))
		sealed = append(sealed, sealedEnd...)
		copied = end
	}
	if _, err := decoder.ReadToken(); err != nil {
		return record, record.Fault(err)
	}
	sealed = append(sealed, record.Private[copied:]...)
	record.Private = sealed
	return record, nil
}

// Open undoes Seal. A value that does not open stays sealed, so that whoever needs it gets an error, and others can
// go on.
//
// Every follower of the log opens every event, so this looks for the bytes that Seal wrote and parses no JSON.
// No string can hold those bytes, since its quotation marks are escaped.
func (s *Sealer) Open(record eventstore.Record) eventstore.Record {
	var opened []byte
	rest := record.Private
	for {
		before, after, isSealed := bytes.Cut(rest, []byte(sealedStart))
		sealed, after, isWhole := bytes.Cut(after, []byte(sealedEnd))
		if !isSealed || !isWhole {
			break
		}
		if opened == nil {
			opened = make([]byte, 0, len(record.Private))
		}
		if plain, err := s.open(sealed, placeOf(record, lastName(before))); err == nil {
			opened = append(append(opened, before...), plain...)
		} else {
			opened = append(opened, rest[:len(rest)-len(after)]...)
		}
		rest = after
	}
	if opened != nil {
		opened = append(opened, rest...)
		record.Private = opened
	}
	return record
}

// lastName gives the name in JSON that ends with one, as `{"url":` does.
func lastName(text []byte) eventstore.PrivateName {
	text = bytes.TrimRight(text, "\": \t\r\n")
	return eventstore.PrivateName(text[bytes.LastIndexByte(text, '"')+1:])
}

// placeOf binds a value to its event and its name. It reads "event ID REVISION NAME STREAM".
func placeOf(record eventstore.Record, name eventstore.PrivateName) []byte {
	place := hex.AppendEncode(append(make([]byte, 0, 128), "event "...), record.ID[:])
	place = strconv.AppendInt(append(place, ' '), int64(record.Revision), 10)
	place = append(append(place, ' '), name...)
	return append(append(place, ' '), record.Stream...)
}
