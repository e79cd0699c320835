package eventstore

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"linkledger/domain"
)

// Suppose that version 1 of LinkDisabled had called its reason "why", and that version 2 is today's struct.
func TestOneTypeGainsAVersionAndItsOldOneStillReads(t *testing.T) {
	disabledV1 := format{
		key: formatKey{domain.LinkDisabled{}.Type(), 1},
		decode: func(record Record) (domain.Event, error) {
			var old struct {
				Why domain.Reason `json:"why"`
			}
			err := json.Unmarshal(record.Data, &old)
			return domain.LinkDisabled{Reason: old.Why}, err
		},
	}
	table := newFormatTable(stored[domain.LinkDisabled](2), disabledV1, stored[domain.LinkEnabled](1))
	disabled, enabled := domain.LinkDisabled{Reason: "closed"}, domain.LinkEnabled{Reason: "open"}

	for body, version := range map[domain.Event]int{disabled: 2, enabled: 1} {
		record, err := table.encode(envelope, body)
		if err != nil {
			t.Fatal(err)
		}
		if event, err := table.decode(record); err != nil || event.Version != version || event.Body != body {
			t.Errorf("%s came back as %+v, %v; want version %d", body.Type(), event, err, version)
		}
	}

	old := encode(t, envelope, disabled)
	old.Data = []byte(`{"why":"closed"}`)
	if event, err := table.decode(old); err != nil || event.Body != disabled {
		t.Errorf("version 1 was read as %+v, %v", event.Body, err)
	}

	for body, version := range map[domain.Event]string{disabled: "3", enabled: "2"} {
		_, err := table.decode(inVersion(encode(t, envelope, body), version))
		if !errors.As(err, new(*RecordError)) || !strings.Contains(err.Error(), "is unknown") {
			t.Errorf("version %s of %s gave %v", version, body.Type(), err)
		}
	}
}

// inVersion relabels a record that was written in version 1.
func inVersion(record Record, version string) Record {
	record.Envelope = bytes.Replace(record.Envelope, []byte(`"version":1`), []byte(`"version":`+version), 1)
	return record
}
