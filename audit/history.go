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

// History gives up to limit of a link's events, oldest first, from a revision on, and whether more follow.
func (r *Reader) History(ctx context.Context, caller domain.Caller, code domain.Code, from domain.Revision, limit int) ([]Entry, bool, error) {
	link, events, err := r.replay(ctx, caller, code)
	if err != nil {
		return nil, false, err
	}
	events = events[min(int(from), len(events)):]
	visible := map[eventstore.PrivateName]bool{
		eventstore.PrivateURL:       caller.SeesDestinations(link),
		eventstore.PrivateNote:      caller.SeesNotes(link),
		eventstore.PrivateStatement: true, // In a link's stream, it is the owner's own.
	}
	names := map[domain.AccountID]domain.AccountName{}
	entries := make([]Entry, min(limit, len(events)))
	for i := range entries {
		entries[i].Envelope = events[i].Envelope
		if entries[i].Data, err = events[i].data(visible); err != nil {
			return nil, false, err
		}
		if entries[i].ActorName, err = r.nameOf(ctx, events[i].Actor, names); err != nil {
			return nil, false, err
		}
	}
	return entries, len(events) > limit, nil
}

func (e storedEvent) data(visible map[eventstore.PrivateName]bool) (map[string]json.RawMessage, error) {
	// From the decoded event rather than the stored bytes, so that an old version reads like a new one.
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
		if visible[name] && private.Value != "" {
			if data[string(name)], err = json.Marshal(private.Value); err != nil {
				return nil, err
			}
		}
	}
	return data, nil
}

func (r *Reader) nameOf(ctx context.Context, actor domain.Actor, known map[domain.AccountID]domain.AccountName) (domain.AccountName, error) {
	if actor.Kind != domain.ActorAccount {
		return "", nil
	}
	id := domain.AccountID(actor.ID)
	if _, ok := known[id]; !ok {
		account, err := eventstore.LoadAccount(ctx, r.log, id)
		if err != nil {
			return "", err
		}
		known[id] = account.Name
	}
	return known[id], nil
}
