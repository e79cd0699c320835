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
	inPeriod := !e.Time.Before(f.From) && (f.To.IsZero() || e.Time.Before(f.To))
	return inPeriod && (f.Actor == "" || f.Actor == e.Actor.ID)
}

// A Searcher searches the log. The tree only says where to look: every answer is read from the log.
type Searcher struct {
	Reader *Reader
	Tree   *Tree
}

// Search gives up to limit events after a position that a filter picks, in commit order.
// It also gives the position to go on from, which is zero at the end of the log.
func (s Searcher) Search(
	ctx context.Context, filter Filter, after eventstore.Position, limit int, visible Visibility,
) ([]Entry, eventstore.Position, error) {
	found, next, err := s.scan(ctx, filter, after, limit)
	if err != nil {
		return nil, next, err
	}
	entries, err := s.Reader.entries(ctx, found, visible)
	return entries, next, err
}

func (s Searcher) scan(
	ctx context.Context, filter Filter, after eventstore.Position, limit int,
) (found []storedEvent, next eventstore.Position, err error) {
	index := s.Tree.readIndex(ctx, filter, after)
	for began := time.Now(); len(found) < limit && time.Since(began) <= scanPatience; {
		var count int
		after, count = index.skip(ctx, after)
		records, atEnd, err := s.Reader.candidates(ctx, filter.Link, after, count)
		if err != nil {
			return nil, after, err
		}
		for _, record := range records {
			if len(found) == limit {
				return found, after, nil
			}
			after = record.Position
			if filter.Type != "" && filter.Type != record.Type {
				continue
			}
			event, err := eventstore.Decode(record)
			if err != nil {
				return nil, after, err
			}
			if filter.matches(event) {
				found = append(found, storedEvent{event, record})
			}
		}
		if atEnd {
			return found, eventstore.Position{}, nil
		}
	}
	return found, after, nil
}

// candidates gives the next records to look at, and whether they are the last. One link's are read from its stream.
func (r *Reader) candidates(
	ctx context.Context, link domain.Code, after eventstore.Position, count int,
) (records []eventstore.Record, atEnd bool, err error) {
	if link == "" {
		records, err = r.log.ReadAll(ctx, after, count)
		return records, len(records) < count, err
	}
	// This is more than the earlier records that SeekAfter may leave, so each call moves on.
	const linkBatch = 256
	stream := eventstore.LinkStream(link)
	last, found, err := r.log.ReadLast(ctx, stream)
	if err != nil || !found {
		return nil, true, err
	}
	start, err := eventstore.SeekAfter(ctx, r.log, stream, after, last.Revision+1)
	if err != nil {
		return nil, true, err
	}
	records, err = eventstore.ReadPage(ctx, r.log, stream, start, linkBatch)
	passed := func(record eventstore.Record) bool { return !after.Before(record.Position) }
	return slices.DeleteFunc(records, passed), len(records) < linkBatch, err
}

// Export gives up to limit events after a position, in the form that can be verified.
// It also gives the position to go on from, which is zero at the end of the log.
func (r *Reader) Export(
	ctx context.Context, after eventstore.Position, limit int, visible Visibility,
) (disclosures []Disclosure, next eventstore.Position, err error) {
	records, err := r.log.ReadAll(ctx, after, limit)
	if err != nil {
		return nil, next, err
	}
	disclosures = make([]Disclosure, len(records))
	for i, record := range records {
		if disclosures[i], err = disclose(record, visible); err != nil {
			return nil, next, err
		}
	}
	if len(records) == limit {
		next = records[limit-1].Position
	}
	return disclosures, next, nil
}
