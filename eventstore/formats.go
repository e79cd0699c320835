package eventstore

import (
	"encoding/json"
	"fmt"

	"linkledger/domain"
)

// currentVersion is the schema version that every type is written in today. When a
// type gets another, its old row stays in formats with a decoder that upcasts.
const currentVersion = 1

type formatKey struct {
	eventType domain.EventType
	version   int
}

type format struct {
	key     formatKey
	private func(domain.Event) PrivateValues
	decode  func(Record) (domain.Event, error)
}

// formats lists every event that can be stored, with the fields that are private.
var formats = index(
	withPrivate(PrivatePermutationKey, func(e *domain.LogStarted) *domain.PermutationKey { return &e.PermutationKey }),
	public[domain.IDBlockReserved](),

	withPrivate(PrivateURL, func(e *domain.LinkCreated) *domain.Destination { return &e.URL }),
	withPrivate(PrivateURL, func(e *domain.LinkRetargeted) *domain.Destination { return &e.URL }),
	public[domain.LinkExpiryChanged](),
	public[domain.LinkDescribed](),
	public[domain.LinkDisabled](),
	public[domain.LinkEnabled](),
	public[domain.LinkExpired](),
	withPrivate(PrivateNote, func(e *domain.LinkBlocked) *domain.Note { return &e.Note }),
	public[domain.LinkUnblocked](),
	public[domain.LinkDeleted](),
	public[domain.LinkRestored](),
	public[domain.LinkPurged](),

	withPrivate(PrivatePayloadHash, func(e *domain.CreateRequested) *domain.PayloadHash { return &e.PayloadHash }),
	public[domain.CreateCodeReplaced](),

	public[domain.AccountCreated](),
	public[domain.AccountChanged](),
	withPrivate(PrivateKeyHash, func(e *domain.KeyAdded) *domain.KeyHash { return &e.Hash }),
	public[domain.KeyRevoked](),
)

func index(list ...format) map[formatKey]format {
	byKey := make(map[formatKey]format, len(list))
	for _, f := range list {
		byKey[f.key] = f
	}
	return byKey
}

func public[E domain.Event]() format {
	var zero E
	return format{
		key:     formatKey{zero.Type(), currentVersion},
		private: func(domain.Event) PrivateValues { return PrivateValues{} },
		decode:  func(record Record) (domain.Event, error) { return decodeData[E](record) },
	}
}

// withPrivate describes an event with one private field. The value is stored even when
// empty, so that a missing one is known to be damage and a withheld one tells nothing.
func withPrivate[E domain.Event, V ~string](name PrivateName, field func(*E) *V) format {
	f := public[E]()
	f.private = func(body domain.Event) PrivateValues {
		event := body.(E) //nolint:errcheck,forcetypeassert // The format was looked up by this event's type.
		return PrivateValues{name: newPrivateValue(string(*field(&event)))}
	}
	f.decode = func(record Record) (domain.Event, error) {
		event, err := decodeData[E](record)
		if err != nil {
			return nil, err
		}
		values, err := record.PrivateValues()
		if err != nil {
			return nil, err
		}
		value, present := values[name]
		if !present {
			return nil, fmt.Errorf("its private value %q is missing", name)
		}
		*field(&event) = V(value.Value)
		return event, nil
	}
	return f
}

func decodeData[E domain.Event](record Record) (E, error) {
	var event E
	if err := json.Unmarshal(record.Data, &event); err != nil {
		return event, fmt.Errorf("read its data: %w", err)
	}
	return event, nil
}
