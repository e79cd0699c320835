package esdb

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"linkledger/eventstore"
)

func TestTheStoredFormatDoesNotChange(t *testing.T) {
	for envelope, want := range map[string]string{
		`{"a":1}`: `{"envelope":{"a":1},"private":{"b":2}}`,
		`{"a"`:    `4:{"a"{"b":2}`,
	} {
		if got := join([]byte(envelope), []byte(`{"b":2}`)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzMetadataKeepsEveryByte(f *testing.F) {
	parts := []string{
		`{}`,
		" \n{ }\t ",
		`12`,
		`null`,
		`",\"private\":"`,
		`{"a":1,"private":2}`,
		`1,"private":2`,
		`{`,
		"\xff",
		`3:abc`,
		``,
	}
	for _, envelope := range parts {
		for _, private := range parts {
			f.Add([]byte(envelope), []byte(private))
		}
	}
	f.Fuzz(func(t *testing.T, envelope, private []byte) {
		metadata := join(envelope, private)
		if e, p, ok := split(metadata); !ok || !bytes.Equal(e, envelope) || !bytes.Equal(p, private) {
			t.Errorf("%q split into %q and %q, %v", metadata, e, p, ok)
		}
		if json.Valid(envelope) && json.Valid(private) && !json.Valid(metadata) {
			t.Errorf("%q is not JSON", metadata)
		}
	})
}

func TestStrangeMetadataOnOurStreamCannotBeDecoded(t *testing.T) {
	server, store := start(t)
	strange := []string{
		``,
		`{"traceId":1}`,
		`{"envelope":{}}`,
		`{"envelope":{`,
		`{"envelope":{},"private":[]`,
		`99:short`,
		`-1:x`,
	}
	for _, metadata := range strange {
		server.Write(string(menu), "LinkEnabled", `{}`, metadata)
	}
	records, err := store.ReadAll(t.Context(), eventstore.Position{}, 100)
	if len(records) != len(strange) || err != nil {
		t.Fatalf("ReadAll gave %d records, %v", len(records), err)
	}
	for i, record := range records {
		_, err := eventstore.Decode(record)
		if !errors.As(err, new(*eventstore.RecordError)) || string(record.Private) != strange[i] {
			t.Errorf("%q was kept as %q, and Decode = %v", strange[i], record.Private, err)
		}
	}
}
