package eventstore

import (
	"fmt"
	"slices"

	fastjson "github.com/go-json-experiment/json"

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
	stored(
		private(PrivatePermutationKey, func(e *domain.LogStarted) *domain.PermutationKey { return &e.PermutationKey }),
	),
	stored[domain.IDBlockReserved](),
	stored[domain.BreakAcknowledged](),
	stored[domain.SigningKeySet](),
	stored(private(PrivateURL, func(e *domain.LinkCreated) *domain.Destination { return &e.URL })),
	stored(private(PrivateURL, func(e *domain.LinkRetargeted) *domain.Destination { return &e.URL })),
	stored[domain.LinkExpiryChanged](),
	stored[domain.LinkDescribed](),
	stored[domain.LinkDisabled](),
	stored[domain.LinkEnabled](),
	stored[domain.LinkExpired](),
	stored(private(PrivateNote, func(e *domain.LinkBlocked) *domain.Note { return &e.Note })),
	stored[domain.LinkUnblocked](),
	stored[domain.LinkDeleted](),
	stored[domain.LinkRestored](),
	stored[domain.LinkPurged](),
	stored(private(PrivateStatement, func(e *domain.AppealFiled) *domain.Statement { return &e.Statement })),
	stored[domain.AppealDecided](),
	stored(private(PrivateStatement, func(e *domain.ReportFiled) *domain.Statement { return &e.Statement })),
	stored(private(PrivateNote, func(e *domain.ReportDecided) *domain.Note { return &e.Note })),
	stored[domain.ReportContactErased](),
	stored(private(PrivateNote, func(e *domain.SweepStarted) *domain.Note { return &e.Note })),
	stored[domain.SweepClaimed](),
	stored[domain.SweepAdvanced](),
	stored[domain.SweepUndoStarted](),
	stored[domain.RuleAdded](),
	stored[domain.RuleRemoved](),
	stored(private(PrivatePayloadHash, func(e *domain.CreateRequested) *domain.PayloadHash { return &e.PayloadHash })),
	stored[domain.CreateCodeReplaced](),
	stored(private(PrivatePayloadHash, func(e *domain.RequestAccepted) *domain.PayloadHash { return &e.PayloadHash })),
	stored[domain.RequestFinished](),
	stored[domain.RequestReleased](),
	stored[domain.ReuseClaimed](),
	stored[domain.AccountCreated](),
	stored[domain.AccountChanged](),
	stored(private(PrivateKeyHash, func(e *domain.KeyAdded) *domain.KeyHash { return &e.Hash })),
	stored[domain.KeyRevoked](),
	stored[domain.AccountSuspended](),
	stored[domain.AccountReinstated](),
	stored[domain.SessionEnded](),
	stored[domain.AdminConfirmed](),
	stored(
		private(PrivateWebhookURL, func(e *domain.WebhookAdded) *domain.WebhookURL { return &e.URL }),
		private(PrivateWebhookSecret, func(e *domain.WebhookAdded) *domain.WebhookSecret { return &e.Secret }),
	),
	stored[domain.WebhookRemoved](),
	stored[domain.DeliveriesPaused](),
	stored[domain.DeliveriesResumed](),
)

// EventTypes gives the name of every event that can be stored, in order.
func EventTypes() []domain.EventType {
	var types []domain.EventType
	for key := range formats {
		types = append(types, key.eventType)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func index(list ...format) map[formatKey]format {
	byKey := make(map[formatKey]format, len(list))
	for _, f := range list {
		byKey[f.key] = f
	}
	return byKey
}

// A privateField is a field of E that is stored as a private value.
type privateField[E any] struct {
	name PrivateName
	get  func(*E) string
	set  func(*E, string)
}

func private[E any, V ~string](name PrivateName, field func(*E) *V) privateField[E] {
	return privateField[E]{
		name: name,
		get:  func(e *E) string { return string(*field(e)) },
		set:  func(e *E, value string) { *field(e) = V(value) },
	}
}

// stored describes an event. A private value is stored even when empty, so
// that a missing one is known to be damage and a withheld one tells nothing.
func stored[E domain.Event](fields ...privateField[E]) format {
	var zero E
	return format{
		key: formatKey{zero.Type(), currentVersion},
		private: func(body domain.Event) PrivateValues {
			event, values := body.(E), PrivateValues{} //nolint:errcheck // The format was looked up by this event's type.
			for _, field := range fields {
				values[field.name] = newPrivateValue(field.get(&event))
			}
			return values
		},
		decode: func(record Record) (domain.Event, error) { return decode(record, fields) },
	}
}

func decode[E domain.Event](record Record, fields []privateField[E]) (event E, err error) {
	if err := fastjson.Unmarshal(record.Data, &event); err != nil {
		return event, fmt.Errorf("read its data: %w", err)
	}
	var values PrivateValues
	if len(fields) > 0 {
		if values, err = record.PrivateValues(); err != nil {
			return event, err
		}
	}
	for _, field := range fields {
		value, present := values[field.name]
		if !present {
			return event, fmt.Errorf("its private value %q is missing", field.name)
		}
		field.set(&event, value.Value)
	}
	return event, nil
}
