package reserve

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/projections"
)

// GuardLog gives a log, kept on this disk, that takes only takedowns while the disk is full.
func (r *Reserve) GuardLog(log eventstore.Store) eventstore.Store {
	return guardedLog{Store: log, reserve: r}
}

type guardedLog struct {
	eventstore.Store
	reserve *Reserve
}

func (l guardedLog) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if !eventstore.IsForTakedown(ctx) {
		if err := l.reserve.CheckRoom(); err != nil {
			return eventstore.Position{}, err
		}
		return l.Store.Append(ctx, stream, expected, records...)
	}
	var position eventstore.Position
	// Some of the reserve is always left, so that the process can start again and serve visits.
	floor := min(2*startRoom, l.reserve.size/4)
	err := l.reserve.writeWithReserve(floor, func() (err error) {
		position, err = l.Store.Append(ctx, stream, expected, records...)
		return err
	})
	return position, err
}

// AppendPair is never for a takedown, so it gets none of the reserve.
func (l guardedLog) AppendPair(
	ctx context.Context, first, second eventstore.Record,
) (eventstore.Position, bool, error) {
	if err := l.reserve.CheckRoom(); err != nil {
		return eventstore.Position{}, false, err
	}
	return l.Store.AppendPair(ctx, first, second)
}

// AppendMany is never for a takedown, so it gets none of the reserve.
func (l guardedLog) AppendMany(ctx context.Context, records []eventstore.Record) error {
	if err := l.reserve.CheckRoom(); err != nil {
		return err
	}
	return l.Store.AppendMany(ctx, records)
}

// GuardModel gives a follower, kept on this disk, that may use half of the reserve to follow takedowns, and none for
// anything else. Sweeps and reviewers' queues work from the dashboard, so it cannot simply stop. The other half is the
// log's.
func (r *Reserve) GuardModel(model projections.Model) projections.Model {
	return guardedModel{Model: model, reserve: r}
}

type guardedModel struct {
	projections.Model
	reserve *Reserve
}

func (m guardedModel) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	apply := func() error { return m.Model.Apply(ctx, from, records) }
	status := m.reserve.Status()
	if !status.Full {
		return apply()
	}
	half := m.reserve.size / 2
	hasTakedown := slices.ContainsFunc(records, func(record eventstore.Record) bool { return record.Type.IsTakedown() })
	if hasTakedown && status.Held > half {
		return m.reserve.writeWithReserve(half, apply)
	}
	// The last writes before the disk became full can still be followed, in the margin.
	if status.Free > m.reserve.margin()/2 {
		return apply()
	}
	return eventstore.ErrDiskFull
}
