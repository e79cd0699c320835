package audit

import (
	"context"
	"encoding/json"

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

// Entries describes the events of a history from the revision start up to, but not including, end.
func (r *Reader) Entries(
	ctx context.Context, history History, start, end domain.Revision, visible Visibility,
) ([]Entry, error) {
	length := domain.Revision(len(history.events))
	return r.entries(ctx, history.events[min(start, length):min(end, length)], visible)
}

func (r *Reader) entries(ctx context.Context, events []storedEvent, visible Visibility) ([]Entry, error) {
	names, err := r.namesOf(ctx, events)
	if err != nil {
		return nil, err
	}
	return entriesOf(events, names, visible)
}

func entriesOf(
	events []storedEvent, names map[domain.AccountID]domain.AccountName, visible Visibility,
) ([]Entry, error) {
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

func (r *Reader) namesOf(ctx context.Context, events []storedEvent) (map[domain.AccountID]domain.AccountName, error) {
	names := map[domain.AccountID]domain.AccountName{}
	for _, event := range events {
		id := domain.AccountID(event.Actor.ID)
		if _, known := names[id]; !known && event.Actor.Kind == domain.ActorAccount {
			account, err := eventstore.LoadAccount(ctx, r.log, id)
			if err != nil {
				return nil, err
			}
			names[id] = account.Name
		}
	}
	return names, nil
}
