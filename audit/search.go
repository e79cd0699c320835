package audit

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	scanBatch = 1000
	// scanPatience bounds one search. If it runs out, the page is short and its cursor carries on from there.
	scanPatience = 3 * time.Second
)

// A Filter picks events. Its zero parts match all. From is included and To is not.
type Filter struct {
	// Actor is an account's ID or a job's name.
	Actor    string
	Type     domain.EventType
	Link     domain.Code
	From, To time.Time
}

func (f Filter) matches(e eventstore.Event) bool {
	return (f.Actor == "" || f.Actor == e.Actor.ID) && !e.Time.Before(f.From) && (f.To.IsZero() || e.Time.Before(f.To))
}

// Search gives the events after a position that a filter picks, in commit order, and where to go on from. That is zero
// at the end.
func (r *Reader) Search(
	ctx context.Context, filter Filter, after eventstore.Position, limit int, visible Visibility,
) ([]Entry, eventstore.Position, error) {
	var none eventstore.Position
	var found []storedEvent
	for began := time.Now(); ; {
		records, last, err := r.candidates(ctx, filter.Link, after)
		if err != nil {
			return nil, none, err
		}
		for _, record := range records {
			if len(found) == limit {
				last = false
				break
			}
			if after = record.Position; filter.Type != "" && filter.Type != record.Type {
				continue
			}
			event, err := eventstore.Decode(record)
			if err != nil {
				return nil, none, err
			}
			if filter.matches(event) {
				found = append(found, storedEvent{event, record})
			}
		}
		if last {
			after = none
		}
		if last || len(found) == limit || time.Since(began) > scanPatience {
			entries, err := r.entries(ctx, found, visible)
			return entries, after, err
		}
	}
}

func (r *Reader) candidates(
	ctx context.Context, link domain.Code, after eventstore.Position,
) (records []eventstore.Record, last bool, err error) {
	if link == "" {
		records, err = r.log.ReadAll(ctx, after, scanBatch)
		return records, len(records) < scanBatch, err
	}
	records, err = r.log.ReadStream(ctx, eventstore.LinkStream(link))
	return slices.DeleteFunc(
		records, func(record eventstore.Record) bool { return !after.Before(record.Position) },
	), true, err
}

// Export gives up to limit events after a position, in the form that can be verified, and where to go on from. That is
// zero at the end.
func (r *Reader) Export(
	ctx context.Context, after eventstore.Position, limit int, visible Visibility,
) ([]Disclosure, eventstore.Position, error) {
	var next eventstore.Position
	records, err := r.log.ReadAll(ctx, after, limit)
	disclosures := make([]Disclosure, len(records))
	for i := 0; err == nil && i < len(records); i++ {
		disclosures[i], err = disclose(records[i], visible)
	}
	if len(records) == limit {
		next = records[limit-1].Position
	}
	return disclosures, next, err
}
