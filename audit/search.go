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
	// scanPatience bounds one scan. If it runs out, the page is short and its cursor carries on from there.
	scanPatience = 3 * time.Second
)

// A Searcher searches the log. The tree only says where to look: every answer is read from the log.
type Searcher struct {
	Reader *Reader
	Tree   *Tree
}

// Search gives up to limit events after a position that a filter picks, in commit order.
// It also gives the position to go on from, which is zero at the end of the log.
func (s Searcher) Search(
	ctx context.Context, filter Filter, after eventstore.Position, limit int, visibilityOf VisibilityOf,
) ([]Entry, eventstore.Position, error) {
	found, err := s.find(ctx, filter, after, limit)
	if err != nil {
		return nil, eventstore.Position{}, err
	}
	entries, err := s.Reader.entries(ctx, found.events, visibilityOf)
	if found.atEnd {
		return entries, eventstore.Position{}, err
	}
	return entries, found.through, err
}

func (s Searcher) find(ctx context.Context, filter Filter, after eventstore.Position, limit int) (matches, error) {
	matcher, err := newMatcher(ctx, s.Reader.log, filter)
	if err != nil {
		return matches{}, err
	}
	inLog, err := scan(ctx, s.readLog(ctx, matcher, after), matcher.match, after, limit)
	if err != nil || filter.Link == "" {
		return inLog, err
	}
	// The stream is read second, so that it has every event of its own that the scan of the log passed.
	inStream, err := scan(ctx, s.readStream(filter.Link), matcher.matchOwn, after, limit)
	return merge(inLog, inStream, limit), err
}

// matches are all that a scan found, up to and including a position.
type matches struct {
	events  []storedEvent
	through eventstore.Position
	// atEnd means that there was nothing to read after that position.
	atEnd bool
}

// A batch is the next records that a scan must look at.
type batch struct {
	// after is the position that the records follow. It may be later than the one that was asked for.
	after   eventstore.Position
	records []eventstore.Record
	isLast  bool
}

type (
	batchReader   func(ctx context.Context, after eventstore.Position) (batch, error)
	recordMatcher func(ctx context.Context, record eventstore.Record) (eventstore.Event, bool, error)
)

// scan reads batches until it has limit matches, reaches the end, or runs out of patience.
func scan(
	ctx context.Context, read batchReader, match recordMatcher, after eventstore.Position, limit int,
) (matches, error) {
	found := matches{through: after}
	for began := time.Now(); !found.atEnd && len(found.events) < limit && time.Since(began) <= scanPatience; {
		next, err := read(ctx, found.through)
		if err != nil {
			return matches{}, err
		}
		found.through = next.after
		for _, record := range next.records {
			if len(found.events) == limit {
				return found, nil
			}
			event, isMatch, err := match(ctx, record)
			if err != nil {
				return matches{}, err
			}
			if isMatch {
				found.events = append(found.events, storedEvent{event, record})
			}
			found.through = record.Position
		}
		found.atEnd = next.isLast
	}
	return found, nil
}

// merge gives the first limit of two scans' matches, as far as both have come.
func merge(inLog, inStream matches, limit int) matches {
	merged := inLog
	if !inStream.atEnd && inStream.through.Before(inLog.through) {
		merged = inStream
	}
	isBeyond := func(event storedEvent) bool { return merged.through.Before(event.record.Position) }
	merged.events = slices.DeleteFunc(slices.Concat(inLog.events, inStream.events), isBeyond)
	slices.SortFunc(merged.events, func(a, b storedEvent) int { return a.record.Position.Compare(b.record.Position) })
	if len(merged.events) > limit {
		return matches{events: merged.events[:limit], through: merged.events[limit-1].record.Position}
	}
	return merged
}

// readLog reads the parts of the log that the index does not rule out.
func (s Searcher) readLog(ctx context.Context, matcher *matcher, start eventstore.Position) batchReader {
	index := s.Tree.readIndex(ctx, matcher.Filter, matcher.terms(), start)
	return func(ctx context.Context, after eventstore.Position) (batch, error) {
		after, count := index.skip(ctx, after)
		records, err := s.Reader.log.ReadAll(ctx, after, count)
		return batch{after: after, records: records, isLast: len(records) < count}, err
	}
}

// readStream reads a link's own events.
func (s Searcher) readStream(link domain.Code) batchReader {
	// This is more than the earlier records that SeekAfter may leave, so each batch moves on.
	const linkBatch = 256
	log, stream := s.Reader.log, eventstore.LinkStream(link)
	return func(ctx context.Context, after eventstore.Position) (batch, error) {
		last, found, err := log.ReadLast(ctx, stream)
		if err != nil || !found {
			return batch{after: after, isLast: true}, err
		}
		start, err := eventstore.SeekAfter(ctx, log, stream, after, last.Revision+1)
		if err != nil {
			return batch{}, err
		}
		records, err := eventstore.ReadPage(ctx, log, stream, start, linkBatch)
		isLast := len(records) < linkBatch
		passed := func(record eventstore.Record) bool { return !after.Before(record.Position) }
		return batch{after: after, records: slices.DeleteFunc(records, passed), isLast: isLast}, err
	}
}

// Export gives up to limit events after a position, in the form that can be verified.
// It also gives the position to go on from, which is zero at the end of the log.
func (r *Reader) Export(
	ctx context.Context, after eventstore.Position, limit int, visibilityOf VisibilityOf,
) (disclosures []Disclosure, next eventstore.Position, err error) {
	records, err := r.log.ReadAll(ctx, after, limit)
	if err != nil {
		return nil, next, err
	}
	disclosures = make([]Disclosure, len(records))
	for i, record := range records {
		if disclosures[i], err = disclose(ctx, record, visibilityOf); err != nil {
			return nil, next, err
		}
	}
	if len(records) == limit {
		next = records[limit-1].Position
	}
	return disclosures, next, nil
}
