package audit

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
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
	// Erasure is set if the value was erased, and not merely withheld. It is the revision of the event that lists it.
	Erasure *domain.Revision `json:"erasure,omitempty"`
}

// unlisted is the Erasure of a blank that no erasure lists. Such damage is passed on, so that a verifier can show it.
const unlisted domain.Revision = -1

// withUnlistedBlanks lets a record be decoded in spite of that damage.
func withUnlistedBlanks(record eventstore.Record) eventstore.Record {
	values, _ := record.StoredValues()
	erasures := map[eventstore.PrivateName]domain.Revision{}
	for name, value := range values {
		if value.Blank != nil {
			erasures[name] = unlisted
		}
	}
	maps.Copy(erasures, record.Erasures)
	record.Erasures = erasures
	return record
}

func disclose(ctx context.Context, record eventstore.Record, visibilityOf VisibilityOf) (Disclosure, error) {
	// Decoding also checks the columns that the event is found by, which no hash covers.
	event, err := eventstore.Decode(record)
	if errors.Is(err, eventstore.ErrUnlistedBlank) {
		record = withUnlistedBlanks(record)
		event, err = eventstore.Decode(record)
	}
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
		if visible.shows(name) && private.Blank == nil {
			disclosure.Private[name] = DisclosedValue{Salt: private.Salt, Value: private.Value}
			continue
		}
		digest := private.Digest()
		disclosed := DisclosedValue{Digest: hex.EncodeToString(digest[:])}
		if private.Blank != nil {
			disclosed.Erasure = new(record.Erasures[name])
		}
		disclosure.Private[name] = disclosed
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
			digestAlone := DisclosedValue{Digest: hex.EncodeToString(raw), Erasure: private.Erasure}
			if len(raw) != len(digest) || private != digestAlone {
				return tlog.Hash{}, fmt.Errorf("its private value %q is neither a value nor a digest", name)
			}
			digest = eventstore.Digest(raw)
		} else if private.Erasure != nil {
			return tlog.Hash{}, fmt.Errorf("its private value %q is said to be erased, and has no digest", name)
		}
		digests[name] = digest
	}
	hash := eventstore.HashOf(d.Envelope, d.Data, digests)
	return tlog.RecordHash(hash[:]), nil
}

// event decodes the disclosure, with each withheld or erased value empty.
func (d Disclosure) event() (storedEvent, error) {
	var envelope eventstore.Envelope
	envelopeErr := json.Unmarshal(d.Envelope, &envelope)
	values := eventstore.PrivateValues{}
	for name, disclosed := range d.Private {
		// A value with no salt would not be decoded, and nothing hashes this record.
		values[name] = eventstore.PrivateValue{Salt: "any", Value: disclosed.Value}
	}
	private, privateErr := json.Marshal(values)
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

// entry describes the event, and names the values that are not there.
func (d Disclosure) entry(event storedEvent, names actorNames) (Entry, error) {
	values, err := event.record.PrivateValues()
	if err != nil {
		return Entry{}, err
	}
	entry, err := entryOf(event.Event, values, names, Visibility{Destinations: true, Notes: true, Statements: true})
	entry.Erased = namesWhere(values, func(name eventstore.PrivateName, _ eventstore.PrivateValue) bool {
		return d.Private[name].Erasure != nil
	})
	entry.Withheld = namesWhere(values, func(name eventstore.PrivateName, _ eventstore.PrivateValue) bool {
		return d.Private[name].Digest != "" && d.Private[name].Erasure == nil
	})
	for _, name := range slices.Concat(entry.Erased, entry.Withheld) {
		delete(entry.Data, name)
	}
	return entry, err
}

func leafOf(record eventstore.Record) (tlog.Hash, error) {
	hash, err := record.Hash()
	return tlog.RecordHash(hash[:]), err
}
