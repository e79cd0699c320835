package audit

import (
	"context"
	"encoding/json"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An Entry is one event of a link, as one reader may see it.
type Entry struct {
	eventstore.Envelope
	// ActorName is the present name of the account that acted; it is empty for a job.
	ActorName domain.AccountName
	// Data holds the event's fields, with the private values that the reader may see among them.
	Data map[string]json.RawMessage
}

// A Span is some of a link's events: those from the revision Start up to, but not including, End.
type Span struct {
	Code       domain.Code
	Start, End domain.Revision
	// MaxBytes bounds the stored size of the events that are given, except that one is always given.
	MaxBytes int
}

// FirstEntries describes a span's events, oldest first. If they are too large, it leaves out the latest.
func (r *Reader) FirstEntries(ctx context.Context, span Span, visible Visibility) ([]Entry, error) {
	var records []eventstore.Record
	size := 0
	for record, err := range eventstore.Scan(ctx, r.log, eventstore.LinkStream(span.Code), span.Start, span.End) {
		if err != nil {
			return nil, err
		}
		size += record.Size()
		if size > span.MaxBytes && len(records) > 0 {
			break
		}
		records = append(records, record)
	}
	return r.describe(ctx, records, visible)
}

// LastEntries describes a span's events, oldest first. If they are too large, it leaves out the earliest.
func (r *Reader) LastEntries(ctx context.Context, span Span, visible Visibility) ([]Entry, error) {
	var records []eventstore.Record
	size := 0
	for record, err := range eventstore.Scan(ctx, r.log, eventstore.LinkStream(span.Code), span.Start, span.End) {
		if err != nil {
			return nil, err
		}
		size += record.Size()
		records = append(records, record)
		for size > span.MaxBytes && len(records) > 1 {
			size -= records[0].Size()
			records = slices.Delete(records, 0, 1)
		}
	}
	return r.describe(ctx, records, visible)
}

func (r *Reader) describe(ctx context.Context, records []eventstore.Record, visible Visibility) ([]Entry, error) {
	events := make([]storedEvent, len(records))
	for i, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		events[i] = storedEvent{event, record}
	}
	return r.entries(ctx, events, visible)
}

func (r *Reader) entries(ctx context.Context, events []storedEvent, visible Visibility) ([]Entry, error) {
	names := actorNames{}
	for _, event := range events {
		if err := names.add(ctx, r.log, event.Actor); err != nil {
			return nil, err
		}
	}
	return entriesOf(events, names, visible)
}

func entriesOf(events []storedEvent, names actorNames, visible Visibility) ([]Entry, error) {
	entries := make([]Entry, len(events))
	for i, event := range events {
		data, err := event.data(visible)
		if err != nil {
			return nil, err
		}
		entries[i] = Entry{Envelope: event.Envelope, Data: data}
		if event.Actor.Kind == domain.ActorAccount {
			entries[i].ActorName = names[domain.AccountID(event.Actor.ID)]
		}
	}
	return entries, nil
}

func (e storedEvent) data(visible Visibility) (map[string]json.RawMessage, error) {
	// Encode the decoded event and not the stored bytes, so that an old version of it reads like a new one.
	body, err := json.Marshal(e.Body)
	if err != nil {
		return nil, err
	}
	var data map[string]json.RawMessage
	if err := json.Unmarshal(body, &data); err != nil {
		return nil, err
	}
	values, err := e.record.PrivateValues()
	if err != nil {
		return nil, err
	}
	for name, private := range values {
		if visible.shows(name) && private.Value != "" {
			if data[string(name)], err = json.Marshal(private.Value); err != nil {
				return nil, err
			}
		}
	}
	return data, nil
}

// actorNames has the present name of each account that acted.
type actorNames map[domain.AccountID]domain.AccountName

func (n actorNames) add(ctx context.Context, log eventstore.StreamReader, actor domain.Actor) error {
	id := domain.AccountID(actor.ID)
	if _, known := n[id]; known || actor.Kind != domain.ActorAccount {
		return nil
	}
	account, err := eventstore.LoadAccount(ctx, log, id)
	n[id] = account.Name
	return err
}
