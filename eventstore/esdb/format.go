package esdb

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"linkledger/domain"
	"linkledger/eventstore"
)

// This is a stored format, which every later release must still read.
//
// An event's data is Record.Data. Its user metadata holds the other two parts, byte for byte:
//
//	{"envelope":ENVELOPE,"private":PRIVATE}
//
// Only JSON shows where it ends, so an envelope that is not JSON is stored after its length in decimal:
//
//	LENGTH:ENVELOPEPRIVATE
const (
	beforeEnvelope = `{"envelope":`
	beforePrivate  = `,"private":`
	afterPrivate   = `}`
	afterLength    = `:`
)

func toEvent(record eventstore.Record) client.EventData {
	event := client.EventData{
		EventID: record.ID, EventType: string(record.Type), ContentType: client.ContentTypeBinary,
		// An abandoned append can outlive the caller's claim on its bytes.
		Data: slices.Clone(record.Data), Metadata: join(record.Envelope, record.Private),
	}
	if json.Valid(record.Data) {
		event.ContentType = client.ContentTypeJson
	}
	return event
}

func toRecord(event *client.RecordedEvent) eventstore.Record {
	record := eventstore.Record{
		ID: event.EventID, Stream: eventstore.Stream(event.StreamID), Revision: domain.Revision(event.EventNumber),
		Type: domain.EventType(event.EventType), Position: position(event.Position), Data: event.Data,
	}
	var ok bool
	if record.Envelope, record.Private, ok = split(event.UserMetadata); !ok {
		// With no envelope the record cannot be decoded, so whoever meets it stops and names it.
		record.Envelope, record.Private = nil, event.UserMetadata
	}
	return record
}

func join(envelope, private []byte) []byte {
	if !json.Valid(envelope) {
		return slices.Concat([]byte(strconv.Itoa(len(envelope))+afterLength), envelope, private)
	}
	return slices.Concat([]byte(beforeEnvelope), envelope, []byte(beforePrivate), private, []byte(afterPrivate))
}

func split(metadata []byte) (envelope, private []byte, ok bool) {
	parts, isJSON := bytes.CutPrefix(metadata, []byte(beforeEnvelope))
	if !isJSON {
		return splitByLength(metadata)
	}
	decoder := json.NewDecoder(bytes.NewReader(parts))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return nil, nil, false
	}
	// White space around the value is part of the envelope.
	after := bytes.TrimLeft(parts[decoder.InputOffset():], " \t\r\n")
	private, opened := bytes.CutPrefix(after, []byte(beforePrivate))
	private, closed := bytes.CutSuffix(private, []byte(afterPrivate))
	return slices.Clip(parts[:len(parts)-len(after)]), private, opened && closed
}

func splitByLength(metadata []byte) (envelope, private []byte, ok bool) {
	digits, parts, found := bytes.Cut(metadata, []byte(afterLength))
	length, err := strconv.Atoi(string(digits))
	if !found || err != nil || length < 0 || length > len(parts) {
		return nil, nil, false
	}
	return parts[:length:length], parts[length:], true
}
