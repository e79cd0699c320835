package audit

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/eventstore"
)

// A Disclosure is an event as it leaves the server: its stored bytes, with the private values
// that its reader may not see replaced by their digests. It has the same hash as the event.
type Disclosure struct {
	Envelope json.RawMessage                           `json:"envelope"`
	Data     json.RawMessage                           `json:"data"`
	Private  map[eventstore.PrivateName]DisclosedValue `json:"private"`
}

// A DisclosedValue has a salt and a value, or else a digest.
type DisclosedValue struct {
	Salt   string `json:"salt,omitempty"`
	Value  string `json:"value,omitempty"`
	Digest string `json:"digest,omitempty"`
}

func disclose(ctx context.Context, record eventstore.Record, visibilityOf VisibilityOf) (Disclosure, error) {
	// Decoding also checks the columns that the event is found by, which no hash covers.
	event, err := eventstore.Decode(record)
	if err != nil {
		return Disclosure{}, err
	}
	values, err := record.PrivateValues()
	if err != nil {
		return Disclosure{}, err
	}
	visible, err := visibilityOf(ctx, event, values)
	if err != nil {
		return Disclosure{}, err
	}
	disclosure := Disclosure{
		Envelope: record.Envelope,
		Data:     record.Data,
		Private:  map[eventstore.PrivateName]DisclosedValue{},
	}
	for name, private := range values {
		if visible.shows(name) {
			disclosure.Private[name] = DisclosedValue{Salt: private.Salt, Value: private.Value}
		} else {
			digest := private.Digest()
			disclosure.Private[name] = DisclosedValue{Digest: hex.EncodeToString(digest[:])}
		}
	}
	return disclosure, nil
}

// leaf gives the event's hash in the tree.
func (d Disclosure) leaf() (tlog.Hash, error) {
	digests := make(map[eventstore.PrivateName]eventstore.Digest, len(d.Private))
	for name, private := range d.Private {
		digest := eventstore.PrivateValue{Salt: private.Salt, Value: private.Value}.Digest()
		if private.Digest != "" {
			raw, _ := hex.DecodeString(private.Digest)
			digestAlone := DisclosedValue{Digest: hex.EncodeToString(raw)}
			if len(raw) != len(digest) || private != digestAlone {
				return tlog.Hash{}, fmt.Errorf("its private value %q is neither a value nor a digest", name)
			}
			digest = eventstore.Digest(raw)
		}
		digests[name] = digest
	}
	hash := eventstore.HashOf(d.Envelope, d.Data, digests)
	return tlog.RecordHash(hash[:]), nil
}

// event decodes the disclosure, with each withheld value empty.
func (d Disclosure) event() (storedEvent, error) {
	var envelope eventstore.Envelope
	envelopeErr := json.Unmarshal(d.Envelope, &envelope)
	private, privateErr := json.Marshal(d.Private)
	if err := errors.Join(envelopeErr, privateErr); err != nil {
		return storedEvent{}, err
	}
	record := eventstore.Record{
		ID:       envelope.ID,
		Stream:   envelope.Stream,
		Revision: envelope.Revision,
		Type:     envelope.Type,
		Envelope: d.Envelope,
		Data:     d.Data,
		Private:  private,
	}
	event, err := eventstore.Decode(record)
	return storedEvent{event, record}, err
}

func leafOf(record eventstore.Record) (tlog.Hash, error) {
	hash, err := record.Hash()
	return tlog.RecordHash(hash[:]), err
}
