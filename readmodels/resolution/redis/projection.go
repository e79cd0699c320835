package redis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxReloads bounds the streams read at once for links whose records Redis has lost.
const maxReloads = 8

// Progress gives the bookmark. A Redis that has lost it is at the start, and is filled again from there.
func (m *Model) Progress(ctx context.Context) (eventstore.Progress, error) {
	held, err := m.read(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	bookmark, err := eventstore.ParseBookmark(held.bookmark)
	return eventstore.Progress{Bookmark: bookmark, Halted: held.halted}, err
}

// Halt records why the model cannot follow the log.
func (m *Model) Halt(ctx context.Context, reason string) error {
	_, err := m.run(ctx, "halt", reason)
	return err
}

// MarkCurrent sets the watermark, if the model is still at the bookmark.
func (m *Model) MarkCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error {
	watermark, err := m.onRedisClock(ctx, asOf)
	if err == nil {
		_, err = m.run(ctx, "markCurrent", at.Text(), watermark)
	}
	return err
}

// Apply writes the whole state of each link that changed, and the bookmark, if the model is still at from.
func (m *Model) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	links, err := m.evolve(ctx, records)
	if err != nil {
		return err
	}
	to := records[len(records)-1].Bookmark()
	args := []string{from.Text(), to.Text(), positionText(to.Position)}
	for _, link := range links {
		state, err := m.stateText(link)
		if err != nil {
			return err
		}
		args = append(args, string(link.Code), revisionText(link), state, lifetime())
	}
	_, err = m.run(ctx, "apply", args...)
	return err
}

// evolve gives the new state of each link that the records change. It does so even if Redis already has that state,
// since Redis could evict the record, and be offered an older one, before the batch is written.
func (m *Model) evolve(ctx context.Context, records []eventstore.Record) ([]domain.Link, error) {
	changes := map[domain.Code][]eventstore.Record{}
	var created, existing []string
	for _, record := range records {
		code, ok := record.Stream.Link()
		if !ok {
			continue
		}
		changes[code] = append(changes[code], record)
		if record.Revision == 0 {
			created = append(created, string(code))
		} else if len(changes[code]) == 1 {
			existing = append(existing, string(code))
		}
	}
	held, err := m.read(ctx, existing...)
	if err != nil {
		return nil, err
	}
	links := make([]domain.Link, len(existing)+len(created))
	var loading errgroup.Group
	loading.SetLimit(maxReloads)
	for i, text := range slices.Concat(existing, created) {
		code := domain.Code(text)
		var nextRevision domain.Revision
		if i < len(existing) {
			if found, err := m.record(held, i, code); err == nil {
				links[i] = found.link
				nextRevision = found.link.Revision + 1
			}
		}
		pending := changes[code]
		alreadyApplied := int(nextRevision - pending[0].Revision)
		if alreadyApplied < 0 {
			// Redis lacks some of the link's earlier events, so read it whole from the log.
			loading.Go(func() (err error) {
				links[i], err = eventstore.LoadLink(ctx, m.log, code)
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
