package eventstore

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"linkledger/domain"
)

// A Record is an event as it is stored. Its three parts are JSON, written once
// and kept byte for byte by every store; the other fields are for finding it.
type Record struct {
	ID       uuid.UUID
	Stream   Stream
	Revision domain.Revision
	Type     domain.EventType
	Position Position // set by reads

	Envelope []byte
	Data     []byte
	Private  []byte

	// Erasures is set by reads that heed erasures. For each private value that is blank, it has the revision of the
	// event in ErasureStream that lists it.
	Erasures map[PrivateName]domain.Revision
}

// Size gives the bytes of the record's three parts.
func (r Record) Size() int { return len(r.Envelope) + len(r.Data) + len(r.Private) }

// maxAppendBytes leaves room under the 1 MiB that EventStoreDB allows by default.
const maxAppendBytes = 768 << 10

// CheckAppend refuses an append that some store could not take, or whose records disagree with it.
func CheckAppend(stream Stream, expected domain.Revision, records []Record) error {
	if len(records) == 0 || expected < NoStream || !stream.Ours() {
		return errors.New("an append needs one of our streams, an expected revision and a record")
	}
	size := 0
	for i, record := range records {
		size += record.Size()
		if record.Stream != stream || record.Revision != expected+1+domain.Revision(i) {
			return fmt.Errorf(
				"record %d of an append to %s is for revision %d of %s", i, stream, record.Revision, record.Stream,
			)
		}
		if !record.complete() {
			return fmt.Errorf("record %d of an append to %s is incomplete", i, stream)
		}
	}
	if size > maxAppendBytes {
		return fmt.Errorf("an append to %s has %d bytes; the limit is %d", stream, size, maxAppendBytes)
	}
	return nil
}

func (r Record) complete() bool {
	return r.ID != uuid.Nil && r.Type != "" && len(r.Envelope) > 0 && len(r.Data) > 0 && len(r.Private) > 0
}

// A RecordError names a record that cannot be read or applied. Trying again will not help.
type RecordError struct {
	Stream   Stream
	Revision domain.Revision
	Position Position
	Err      error
}

// Fault blames an error on the record.
func (r Record) Fault(err error) *RecordError {
	return &RecordError{Stream: r.Stream, Revision: r.Revision, Position: r.Position, Err: err}
}

func (e *RecordError) Error() string {
	return fmt.Sprintf("event %d of %s, at position %s: %v", e.Revision, e.Stream, e.Position, e.Err)
}

func (e *RecordError) Unwrap() error { return e.Err }
