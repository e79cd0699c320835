package audit

import (
	"context"
	"encoding/json"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An Entry is one event, as one reader may see it.
type Entry struct {
	eventstore.Envelope
	// ActorName is the present name of the account that acted; it is empty for a job.
	ActorName domain.AccountName
	// Data holds the event's fields, with the private values that the reader may see among them.
	Data map[string]json.RawMessage
	// Withheld names the private values that were left out of Data, if the reader's Visibility asks for that.
	Withheld []string
	// Erased names those that nobody can read any more.
	Erased []string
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
	return r.Entries(ctx, records, Always(visible))
}

// LastEntries describes a span's events, oldest first. If they are too large, it leaves out the earliest.
// It reads from the end, a page at a time, so that it reads few events that it does not give.
func (r *Reader) LastEntries(ctx context.Context, span Span, visible Visibility) ([]Entry, error) {
	const pageSize = 64
	var records []eventstore.Record
	size := 0
	for end := span.End; end > span.Start && size <= span.MaxBytes; end -= pageSize {
		start := max(span.Start, end-pageSize)
		page, err := eventstore.ReadPage(ctx, r.log, eventstore.LinkStream(span.Code), start, int(end-start))
		if err != nil {
			return nil, err
		}
		for _, record := range slices.Backward(page) {
			size += record.Size()
			if size <= span.MaxBytes || len(records) == 0 {
				records = append(records, record)
			}
		}
	}
	slices.Reverse(records)
	return r.Entries(ctx, records, Always(visible))
}

// Entries describes records of any streams.
func (r *Reader) Entries(ctx context.Context, records []eventstore.Record, visibilityOf VisibilityOf) ([]Entry, error) {
	events := make([]storedEvent, len(records))
	for i, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		events[i] = storedEvent{event, record}
	}
	return r.entries(ctx, events, visibilityOf)
}

func (r *Reader) entries(ctx context.Context, events []storedEvent, visibilityOf VisibilityOf) ([]Entry, error) {
	names := actorNames{}
	entries := make([]Entry, len(events))
	for i, event := range events {
		if err := names.add(ctx, r.log, event.Actor); err != nil {
			return nil, err
		}
		values, err := event.record.PrivateValues()
		if err != nil {
			return nil, err
		}
		visible, err := visibilityOf(ctx, event.Event, values)
		if err != nil {
			return nil, err
		}
		if entries[i], err = entryOf(event.Event, values, names, visible); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func entryOf(
	event eventstore.Event, values eventstore.PrivateValues, names actorNames, visible Visibility,
) (Entry, error) {
	entry := Entry{Envelope: event.Envelope, Withheld: visible.withheld(values), Erased: visible.erased(values)}
	if event.Actor.Kind == domain.ActorAccount {
		entry.ActorName = names[domain.AccountID(event.Actor.ID)]
	}
	// Encode the decoded event and not the stored bytes, so that an old version of it reads like a new one.
	body, err := json.Marshal(event.Body)
	if err != nil {
		return Entry{}, err
	}
	if err := json.Unmarshal(body, &entry.Data); err != nil {
		return Entry{}, err
	}
	_, isDescription := event.Body.(domain.LinkDescribed)
	if isDescription && entry.Data["title"] == nil {
		entry.Data["title"] = json.RawMessage(`""`) // It says that the title was removed.
	}
	for name, private := range values {
		if !visible.shows(name) || private.Blank != nil {
			delete(entry.Data, string(name))
		} else if private.Value != "" {
			if entry.Data[string(name)], err = valueJSON(name, private.Value); err != nil {
				return Entry{}, err
			}
		}
	}
	return entry, nil
}

// valueJSON gives a private value as a field of an entry: a string, or a list for the URLs of targets.
func valueJSON(name eventstore.PrivateName, value string) (json.RawMessage, error) {
	if name == eventstore.PrivateTargetURLs {
		return json.Marshal(domain.TargetURLs(value).List())
	}
	return json.Marshal(value)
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
