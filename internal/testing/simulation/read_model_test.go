package simulation

import (
	"context"
	"maps"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/readmodels/resolution"
)

// A remoteModel is a read model at the end of a connection to each shard. It implements recovery.Labelled.
type remoteModel struct {
	*readModel
	connections []*connection
}

// onShard runs work on a shard, as one call.
func onShard[T any](ctx context.Context, m remoteModel, index int, work func(*shardData) (T, error)) (T, error) {
	return call(ctx, m.connections[index], func(context.Context) (result T, err error) {
		m.shards[index].use(func(data *shardData) { result, err = work(data) })
		return result, err
	})
}

func (m remoteModel) asStore() recovery.Store { return recovery.SharedStore(m.kind, "", m) }

// Contents has the first shard's label, and a mark for each shard that has followed the log in one of the epochs.
func (m remoteModel) Contents(ctx context.Context, epochs []domain.Epoch) (recovery.Contents, error) {
	label, err := onShard(ctx, m, 0, func(data *shardData) (recovery.Label, error) { return data.label, nil })
	if err != nil {
		return recovery.Contents{}, err
	}
	if label.Epoch != "" {
		epochs = []domain.Epoch{label.Epoch}
	}
	contents := recovery.Contents{Label: label}
	for index := range m.shards {
		marks, err := onShard(ctx, m, index, func(data *shardData) (marks []eventstore.Mark, _ error) {
			for _, epoch := range epochs {
				if at := data.in(epoch).progress.Bookmark; at.Stream != "" {
					marks = append(marks, eventstore.Mark{Epoch: epoch, Bookmark: at})
				}
			}
			return marks, nil
		})
		if err != nil {
			return recovery.Contents{}, err
		}
		contents.Marks = append(contents.Marks, marks...)
	}
	return contents, nil
}

func (m remoteModel) SetLabel(ctx context.Context, label recovery.Label) error {
	return m.connections[0].do(ctx, func(context.Context) error {
		m.shards[0].use(func(data *shardData) { data.label = label })
		return nil
	})
}

// A sharedTier is one epoch of a read model. It implements resolution.Shared.
type sharedTier struct {
	remoteModel
	epoch domain.Epoch
}

func (s sharedTier) Lookup(ctx context.Context, code domain.Code) (resolution.Copy, error) {
	return onShard(ctx, s.remoteModel, s.shardOf(code), func(data *shardData) (resolution.Copy, error) {
		return data.in(s.epoch).lookup(code), nil
	})
}

func (s sharedTier) Offer(ctx context.Context, offered resolution.Copy) error {
	return s.change(ctx, s.shardOf(offered.Link.Code), func(held *links) error {
		held.offer(offered)
		return nil
	})
}

func (s sharedTier) change(ctx context.Context, index int, work func(*links) error) error {
	_, err := onShard(ctx, s.remoteModel, index, func(data *shardData) (struct{}, error) {
		return struct{}{}, work(data.in(s.epoch))
	})
	return err
}

// A shardProjection fills one shard. It implements projections.Model.
type shardProjection struct {
	sharedTier
	index int
	log   eventstore.StreamReader
}

func (p shardProjection) Progress(ctx context.Context) (eventstore.Progress, error) {
	return onShard(ctx, p.remoteModel, p.index, func(data *shardData) (eventstore.Progress, error) {
		return data.in(p.epoch).progress, nil
	})
}

func (p shardProjection) Halt(ctx context.Context, reason string) error {
	return p.change(ctx, p.index, func(held *links) error {
		held.progress.Halted = reason
		return nil
	})
}

func (p shardProjection) MarkCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error {
	return p.change(ctx, p.index, func(held *links) error {
		if held.progress.Bookmark == at {
			held.watermark = asOf
		}
		return nil
	})
}

// Apply reads the records that change, and writes them in a second call. Anything may happen to the shard in between.
func (p shardProjection) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	changes := map[domain.Code][]eventstore.Record{}
	for _, record := range records {
		if code, isLink := record.Stream.Link(); isLink && p.shardOf(code) == p.index {
			changes[code] = append(changes[code], record)
		}
	}
	before, err := onShard(ctx, p.remoteModel, p.index, func(data *shardData) (map[domain.Code]domain.Link, error) {
		found := map[domain.Code]domain.Link{}
		for code := range changes {
			found[code] = data.in(p.epoch).records[code].link
		}
		return found, nil
	})
	if err != nil {
		return err
	}
	var evolved []domain.Link
	for _, code := range slices.Sorted(maps.Keys(changes)) {
		link, err := p.evolve(ctx, before[code], changes[code])
		if err != nil {
			return err
		}
		evolved = append(evolved, link)
	}
	return p.change(ctx, p.index, func(held *links) error {
		if held.progress.Bookmark != from {
			return eventstore.ErrBookmarkMoved
		}
		for _, link := range evolved {
			held.put(record{link: link, followed: true})
		}
		held.progress.Bookmark = records[len(records)-1].Bookmark()
		return nil
	})
}

// evolve applies what a link lacks of its pending records. It reads the log if the shard has lost earlier ones.
func (p shardProjection) evolve(
	ctx context.Context, held domain.Link, pending []eventstore.Record,
) (domain.Link, error) {
	if pending[0].Revision == 0 {
		return eventstore.Fold(domain.Link{}, pending...)
	}
	alreadyApplied := int(held.Revision + 1 - pending[0].Revision)
	if !held.Exists() || alreadyApplied < 0 {
		last := pending[len(pending)-1]
		return eventstore.LoadThrough[domain.Link](ctx, p.log, last.Stream, last.Revision)
	}
	return eventstore.Fold(held, pending[min(alreadyApplied, len(pending)):]...)
}
