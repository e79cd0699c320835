package eventstore

import (
	"context"
	"errors"

	"linkledger/domain"
)

// A State is what a stream's events add up to. Its zero value is that of a missing stream.
type State[S any] interface {
	Evolve(fact domain.Fact) S
}

// Fold applies records to a state, in order.
func Fold[S State[S]](state S, records ...Record) (S, error) {
	for _, record := range records {
		event, err := Decode(record)
		if err != nil {
			return state, err
		}
		state = state.Evolve(event.Fact())
	}
	return state, nil
}

// Load is Replay, for a caller that needs only the state.
func Load[S State[S]](ctx context.Context, reader StreamReader, stream Stream) (S, error) {
	loaded, err := Replay[S](ctx, reader, stream)
	if err != nil {
		var none S
		return none, err
	}
	return loaded.State, nil
}

// LoadThrough gives what a stream added up to just after the event at a revision.
func LoadThrough[S State[S]](ctx context.Context, reader StreamReader, stream Stream, last domain.Revision) (S, error) {
	return LoadWhile[S](ctx, reader, stream, func(event Envelope) bool { return event.Revision <= last })
}

// LoadLink reads a link from the log. One that was never issued is the zero Link.
func LoadLink(ctx context.Context, reader StreamReader, code domain.Code) (domain.Link, error) {
	return Load[domain.Link](ctx, reader, LinkStream(code))
}

// LoadAccount reads an account from the log. One that does not exist is the zero Account.
func LoadAccount(ctx context.Context, reader StreamReader, id domain.AccountID) (domain.Account, error) {
	return Load[domain.Account](ctx, reader, AccountStream(id))
}

// LoadWebhooks reads an owner's webhooks, or those of the whole service.
func LoadWebhooks(ctx context.Context, reader StreamReader, owner domain.OwnerID) (domain.Webhooks, error) {
	return Load[domain.Webhooks](ctx, reader, WebhookStreamOf(owner))
}

// LoadLastVisits reads the last visits that a link's limit let through. They are zero if there were none.
func LoadLastVisits(ctx context.Context, reader Reader, code domain.Code) (domain.VisitsTaken, error) {
	last, _, err := LoadLast[domain.VisitsTaken](ctx, reader, VisitStream(code))
	return last, err
}

// FindSought gives the code of the link that a visit reaches: the exact one if that was issued, or else any other.
func FindSought(ctx context.Context, reader Reader, sought domain.Sought) (domain.Code, error) {
	if sought.Lower == "" {
		return sought.Exact, nil
	}
	_, issued, err := reader.ReadLast(ctx, LinkStream(sought.Exact))
	if issued {
		return sought.Exact, err
	}
	return sought.Lower, err
}

// LoadLedger reads a log's identity and epochs. A log that was never started gives the zero Ledger.
func LoadLedger(ctx context.Context, reader StreamReader) (domain.Ledger, error) {
	return Load[domain.Ledger](ctx, reader, EpochStream)
}

// LoadLast decodes the newest event of a stream that holds only one type. A missing stream gives the zero E.
func LoadLast[E domain.Event](ctx context.Context, reader Reader, stream Stream) (E, Envelope, error) {
	var body E
	record, found, err := reader.ReadLast(ctx, stream)
	if err != nil || !found {
		return body, Envelope{Revision: NoStream}, err
	}
	event, err := Decode(record)
	if err != nil {
		return body, Envelope{}, err
	}
	body, expected := event.Body.(E)
	if !expected {
		return body, Envelope{}, record.Fault(errors.New("its type does not belong in this stream"))
	}
	return body, event.Envelope, nil
}
