package redis

import (
	"context"
	"encoding/json"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// reloads bounds the streams read at once for links whose records Redis has lost.
const reloads = 8

// Progress gives the bookmark. A Redis that has lost it is at the start, and is filled again from there.
func (m *Model) Progress(ctx context.Context) (eventstore.Progress, error) {
	held, err := m.read(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	checkpoint, err := eventstore.ParseBookmark(held.checkpoint)
	return eventstore.Progress{Bookmark: checkpoint, Halted: held.halted}, err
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
		_, err = m.run(ctx, "vouch", at.Text(), watermark)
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
		state, err := json.Marshal(link)
		if err != nil {
			return err
		}
		args = append(args, string(link.Code), revisionText(link), string(state), lifetime())
	}
	_, err = m.run(ctx, "apply", args...)
	return err
}

// evolve gives a state for each link in the records that holds them all. It is written even if
// Redis already has it: that record could be evicted, and an older fill take its place, before the script runs.
func (m *Model) evolve(ctx context.Context, records []eventstore.Record) ([]domain.Link, error) {
	changes := map[domain.Code][]eventstore.Record{}
	var created, existing []string
	for _, record := range records {
		code, ok := record.Stream.Link()
		if !ok {
			continue
		}
		if changes[code] = append(changes[code], record); record.Revision == 0 {
			created = append(created, string(code))
		} else if len(changes[code]) == 1 {
			existing = append(existing, string(code))
		}
	}
	held, err := m.read(ctx, existing...)
	if err != nil {
		return nil, err
	}
	codes := append(existing, created...) //nolint:gocritic // existing is not used again.
	links := make([]domain.Link, len(codes))
	var loading errgroup.Group
	loading.SetLimit(reloads)
	for i, text := range codes {
		code, next := domain.Code(text), domain.Revision(0)
		if i < len(held.records) {
			if found, ok := parseRecord(code, held.records[i]); ok {
				links[i], next = found.link, found.link.Revision+1
			}
		}
		pending := changes[code]
		if skip := int(next - pending[0].Revision); skip < 0 {
			loading.Go(func() (err error) {
				links[i], err = eventstore.LoadLink(ctx, m.log, code)
				return err
			})
		} else if links[i], err = eventstore.Fold(links[i], pending[min(skip, len(pending)):]...); err != nil {
			break
		}
	}
	if loadErr := loading.Wait(); err == nil {
		err = loadErr
	}
	return links, err
}
