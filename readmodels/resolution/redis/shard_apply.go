package redis

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxReloads bounds the streams read at once for links whose records Redis has lost. Each shard may read at least one.
const maxReloads = 8

// apply writes the whole state of each of the shard's links that changed, and the bookmark, if it is still at from.
func (s shard) apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	links, err := s.evolve(ctx, records)
	if err != nil {
		return err
	}
	to := records[len(records)-1].Bookmark()
	args := []string{from.Text(), to.Text(), positionText(to.Position)}
	for _, link := range links {
		state, err := s.stateText(link)
		if err != nil {
			return err
		}
		args = append(args, string(link.Code), revisionText(link), state, lifetime())
	}
	_, err = s.run(ctx, "apply", args...)
	return err
}

// applyRest applies the part of a batch that comes after the shard's own bookmark. It fails with
// eventstore.ErrBookmarkMoved if the shard is before the batch, or has all of it.
func (s shard) applyRest(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	progress, err := s.progress(ctx)
	if err != nil {
		return err
	}
	at := progress.Bookmark
	if at == from {
		return s.apply(ctx, from, records)
	}
	last := slices.IndexFunc(records, func(record eventstore.Record) bool { return record.Bookmark() == at })
	if last < 0 || last == len(records)-1 {
		return eventstore.ErrBookmarkMoved
	}
	return s.apply(ctx, at, records[last+1:])
}

// evolve gives the new state of each link that the records change. It does so even if Redis already has that state,
// since Redis could evict the record, and be offered an older one, before the batch is written.
func (s shard) evolve(ctx context.Context, records []eventstore.Record) ([]domain.Link, error) {
	changes := map[domain.Code][]eventstore.Record{}
	var created, existing []string
	for _, record := range records {
		code, ok := record.Stream.Link()
		if !ok || !s.holds(code) {
			continue
		}
		changes[code] = append(changes[code], record)
		if record.Revision == 0 {
			created = append(created, string(code))
		} else if len(changes[code]) == 1 {
			existing = append(existing, string(code))
		}
	}
	held, err := s.read(ctx, existing...)
	if err != nil {
		return nil, err
	}
	links := make([]domain.Link, len(existing)+len(created))
	var loading errgroup.Group
	loading.SetLimit(max(1, maxReloads/s.count))
	for i, text := range slices.Concat(existing, created) {
		code := domain.Code(text)
		var nextRevision domain.Revision
		if i < len(existing) {
			if found, err := s.record(held, i, code); err == nil {
				links[i] = found.link
				nextRevision = found.link.Revision + 1
			}
		}
		pending := changes[code]
		alreadyApplied := int(nextRevision - pending[0].Revision)
		if alreadyApplied < 0 {
			// Redis lacks some of the link's earlier events, so read them from the log. Later ones are left out:
			// if the log lost them, the bookmark would not show it.
			last := pending[len(pending)-1]
			loading.Go(func() (err error) {
				links[i], err = eventstore.LoadThrough[domain.Link](ctx, s.log, last.Stream, last.Revision)
				return err
			})
			continue
		}
		if links[i], err = eventstore.Fold(links[i], pending[min(alreadyApplied, len(pending)):]...); err != nil {
			break
		}
	}
	return links, cmp.Or(err, loading.Wait())
}
