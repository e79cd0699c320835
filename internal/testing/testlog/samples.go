package testlog

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// privateNames must have every private value, since no event can be decoded without its own.
var privateNames = []eventstore.PrivateName{
	eventstore.PrivateURL, eventstore.PrivateTargetURLs, eventstore.PrivateFallbackURL, eventstore.PrivatePasswordHash,
	eventstore.PrivateExternalID, eventstore.PrivateNote, eventstore.PrivateStatement, eventstore.PrivateWebhookURL,
	eventstore.PrivateWebhookSecret, eventstore.PrivateKeyHash, eventstore.PrivatePayloadHash,
	eventstore.PrivatePermutationKey,
}

// Samples gives two events of a type: one whose fields are all empty, and one with every field set. They mean nothing.
func Samples(t testing.TB, eventType domain.EventType) (empty, full domain.Event) {
	t.Helper()
	private := eventstore.PrivateValues{}
	for _, name := range privateNames {
		private[name] = eventstore.PrivateValue{Salt: "any"}
	}
	// Only the decoder knows which Go type has this name.
	decoded, err := eventstore.Decode(eventstore.Record{
		Type:     eventType,
		Envelope: marshal(t, eventstore.Envelope{Type: eventType, Version: 1}),
		Data:     []byte("{}"),
		Private:  marshal(t, private),
	})
	if err != nil {
		t.Fatal(err)
	}
	goType := reflect.TypeOf(decoded.Body)
	empty, _ = reflect.TypeAssert[domain.Event](withEmptyLists(goType))
	full, _ = reflect.TypeAssert[domain.Event](filled(goType))
	return empty, full
}

// withEmptyLists gives a struct's zero value, but with lists that are empty and not nil.
func withEmptyLists(goType reflect.Type) reflect.Value {
	value := reflect.New(goType).Elem()
	for _, field := range reflect.VisibleFields(goType) {
		if field.Type.Kind() == reflect.Slice {
			value.FieldByIndex(field.Index).Set(reflect.MakeSlice(field.Type, 0, 0))
		}
	}
	return value
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// fixedSamples are for the types that cannot hold just any value.
var fixedSamples = []any{time.Date(2030, 3, 3, 12, 0, 0, 0, time.UTC), domain.OS("ios"), domain.Device("mobile")}

// fill sets a value, and everything in it, to something other than zero.
func fill(value reflect.Value) {
	for _, sample := range fixedSamples {
		if reflect.TypeOf(sample) == value.Type() {
			value.Set(reflect.ValueOf(sample))
			return
		}
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString("text")
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Pointer:
		value.Set(filled(value.Type().Elem()).Addr())
	case reflect.Slice:
		value.Set(reflect.Append(value, filled(value.Type().Elem())))
	case reflect.Array:
		fill(value.Index(0))
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(filled(value.Type().Key()), filled(value.Type().Elem()))
	case reflect.Struct:
		for _, field := range value.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	default:
		value.Set(reflect.ValueOf(1).Convert(value.Type()))
	}
}

func filled(goType reflect.Type) reflect.Value {
	value := reflect.New(goType).Elem()
	fill(value)
	return value
}
