package eventstore

import (
	"fmt"
	"maps"
	"slices"

	fastjson "github.com/go-json-experiment/json"

	"linkledger/domain"
)

// A formatKey names one version of one type of event.
type formatKey struct {
	eventType domain.EventType
	version   int
}

// A format says how that version is stored.
type format struct {
	key formatKey
	// split takes out the values that are stored apart from the data. Only a type's newest version needs it.
	split func(domain.Event) (domain.Event, PrivateValues)
	// decode gives the event as today's struct, whichever version it reads.
	decode func(Record) (domain.Event, error)
}

// A formatTable reads every version that it lists, and writes each type in its newest.
type formatTable struct {
	byKey  map[formatKey]format
	newest map[domain.EventType]format
}

// formats lists every event that can be stored, with its version and the fields that are private.
// When a type gains a version, its old row stays, with a decode function of its own if it needs one.
var formats = newFormatTable(
	stored(1,
		private(PrivatePermutationKey, func(e *domain.LogStarted) *domain.PermutationKey { return &e.PermutationKey }),
	),
	stored[domain.IDBlockReserved](1),
	stored[domain.BreakAcknowledged](1),
	stored[domain.SigningKeySet](1),
	stored[domain.EncryptionKeysSet](1),
	// In version 1, and in that of LinkDescribed, the title is in the data.
	stored(1, private(PrivateURL, func(e *domain.LinkCreated) *domain.Destination { return &e.URL })),
	stored(2,
		private(PrivateURL, func(e *domain.LinkCreated) *domain.Destination { return &e.URL }),
		private(PrivateTitle, func(e *domain.LinkCreated) *domain.Title { return &e.Title }),
	),
	stored(1, private(PrivateURL, func(e *domain.LinkRetargeted) *domain.Destination { return &e.URL })),
	stored[domain.LinkExpiryChanged](1),
	stored[domain.LinkStartChanged](1),
	stored[domain.LinkVisitLimitChanged](1),
	stored[domain.LinkExhausted](1),
	stored(1,
		private(PrivatePasswordHash, func(e *domain.LinkPasswordChanged) *domain.PasswordHash { return &e.Hash }),
	),
	stored(1, private(PrivateFallbackURL, func(e *domain.LinkFallbackChanged) *domain.Destination { return &e.URL })),
	stored(1, private(PrivateTargetURLs, func(e *domain.LinkTargetsChanged) *domain.TargetURLs { return &e.URLs })),
	stored[domain.LinkForwardingChanged](1),
	stored[domain.LinkDescribed](1),
	stored(2, private(PrivateTitle, func(e *domain.LinkDescribed) *domain.Title { return &e.Title })),
	stored(1,
		private(PrivateExternalID, func(e *domain.LinkExternalIDChanged) *domain.ExternalID { return &e.ExternalID }),
	),
	stored[domain.LinkDisabled](1),
	stored[domain.LinkEnabled](1),
	stored[domain.LinkExpired](1),
	stored(1, private(PrivateNote, func(e *domain.LinkBlocked) *domain.Note { return &e.Note })),
	stored[domain.LinkUnblocked](1),
	stored[domain.LinkDeleted](1),
	stored[domain.LinkRestored](1),
	stored[domain.LinkPurged](1),
	stored(1, private(PrivateNote, func(e *domain.LinkHeld) *domain.Note { return &e.Note })),
	stored(1, private(PrivateNote, func(e *domain.LinkReleased) *domain.Note { return &e.Note })),
	stored(1, private(PrivateNote, func(e *domain.AccountHeld) *domain.Note { return &e.Note })),
	stored(1, private(PrivateNote, func(e *domain.AccountReleased) *domain.Note { return &e.Note })),
	stored[domain.ErasureBegun](1),
	stored[domain.ErasureStopped](1),
	stored[domain.LinkErased](1),
	stored[domain.ReportErased](1),
	stored[domain.ValuesErased](1),
	stored[domain.LinkTransferred](1),
	stored[domain.LinkOwnershipRecovered](1),
	stored[domain.VisitsTaken](1),
	stored[domain.ShortDomainAdded](1),
	stored[domain.ShortDomainChanged](1),
	stored(1, private(PrivateKeyHash, func(e *domain.ManageKeyAdded) *domain.KeyHash { return &e.Hash })),
	stored(1, private(PrivateStatement, func(e *domain.AppealFiled) *domain.Statement { return &e.Statement })),
	stored[domain.AppealDecided](1),
	stored(1, private(PrivateStatement, func(e *domain.ReportFiled) *domain.Statement { return &e.Statement })),
	stored(1, private(PrivateNote, func(e *domain.ReportDecided) *domain.Note { return &e.Note })),
	stored[domain.ReportContactErased](1),
	stored(1, private(PrivateNote, func(e *domain.CaseDecided) *domain.Note { return &e.Note })),
	stored(1, private(PrivateNote, func(e *domain.SweepStarted) *domain.Note { return &e.Note })),
	stored[domain.SweepClaimed](1),
	stored[domain.SweepAdvanced](1),
	stored[domain.SweepUndoStarted](1),
	stored[domain.RuleAdded](1),
	stored[domain.RuleRemoved](1),
	stored(1,
		private(PrivatePayloadHash, func(e *domain.CreateRequested) *domain.PayloadHash { return &e.PayloadHash }),
	),
	stored[domain.CreateCodeReplaced](1),
	stored(1,
		private(PrivatePayloadHash, func(e *domain.RequestAccepted) *domain.PayloadHash { return &e.PayloadHash }),
	),
	stored[domain.RequestFinished](1),
	stored[domain.RequestReleased](1),
	stored[domain.ReuseClaimed](1),
	stored[domain.AccountCreated](1),
	stored[domain.AccountChanged](1),
	stored[domain.AccountEmailChanged](1),
	stored(1, private(PrivateKeyHash, func(e *domain.KeyAdded) *domain.KeyHash { return &e.Hash })),
	stored(1, private(PrivateKeyHash, func(e *domain.LimitedKeyAdded) *domain.KeyHash { return &e.Hash })),
	stored[domain.KeyRevoked](1),
	stored(1, private(PrivateKeyHash, func(e *domain.SignedIn) *domain.KeyHash { return &e.Hash })),
	stored[domain.AccountDeactivated](1),
	stored[domain.AccountReactivated](1),
	stored[domain.AccountTransferStarted](1),
	stored[domain.AccountTransferFinished](1),
	stored[domain.TeamCreated](1),
	stored[domain.TeamRenamed](1),
	stored[domain.TeamRoleSet](1),
	stored[domain.TeamLeft](1),
	stored[domain.AccountSuspended](1),
	stored[domain.AccountReinstated](1),
	stored[domain.SessionEnded](1),
	stored[domain.AdminConfirmed](1),
	stored(1,
		private(PrivateWebhookURL, func(e *domain.WebhookAdded) *domain.WebhookURL { return &e.URL }),
		private(PrivateWebhookSecret, func(e *domain.WebhookAdded) *domain.WebhookSecret { return &e.Secret }),
	),
	stored[domain.WebhookRemoved](1),
	stored(1,
		private(PrivateWebhookSecret, func(e *domain.WebhookSecretRotated) *domain.WebhookSecret { return &e.Secret }),
	),
	stored[domain.WebhookTested](1),
	stored[domain.WebhookEventSkipped](1),
	stored[domain.WebhookReplayed](1),
	stored[domain.DeliveriesPaused](1),
	stored[domain.DeliveriesResumed](1),
)

// EventTypes gives the name of every event that can be stored, in order.
func EventTypes() []domain.EventType { return slices.Sorted(maps.Keys(formats.newest)) }

func newFormatTable(rows ...format) formatTable {
	table := formatTable{byKey: map[formatKey]format{}, newest: map[domain.EventType]format{}}
	for _, row := range rows {
		table.byKey[row.key] = row
		if row.key.version > table.newest[row.key.eventType].key.version {
			table.newest[row.key.eventType] = row
		}
	}
	return table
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

// stored describes the version of an event whose data is E as JSON. A private value is stored even when empty,
// so that a missing one is known to be damage and a withheld one tells nothing.
func stored[E domain.Event](version int, fields ...privateField[E]) format {
	var zero E
	return format{
		key: formatKey{zero.Type(), version},
		split: func(body domain.Event) (domain.Event, PrivateValues) {
			event := body.(E) //nolint:errcheck // The format was looked up by this event's type.
			values := PrivateValues{}
			for _, field := range fields {
				values[field.name] = newPrivateValue(field.get(&event))
				field.set(&event, "")
			}
			return event, values
		},
		decode: func(record Record) (domain.Event, error) { return decode(record, fields) },
	}
}

func decode[E domain.Event](record Record, fields []privateField[E]) (event E, err error) {
	if err := fastjson.Unmarshal(record.Data, &event); err != nil {
		return event, fmt.Errorf("read its data: %w", err)
	}
	if len(fields) == 0 {
		return event, nil
	}
	values, err := record.PrivateValues()
	if err != nil {
		return event, err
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
