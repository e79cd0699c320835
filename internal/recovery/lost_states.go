package recovery

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/clickhouse"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
	redismodel "linkledger/readmodels/resolution/redis"
)

const (
	pageSize = 1000
	// parallelism is how many streams are read or written at once.
	parallelism = 16
)

// ReadModels are those that a recovery learns from. Any may be nil.
type ReadModels struct {
	Dashboard *dashboard.Tables
	Redis     *redismodel.Model
	Views     *clickhouse.Database
}

// losses gathers the newest states that read models know and the log has lost. It keeps no other state,
// so its size is that of the loss and not of the log.
type losses struct {
	log eventstore.Reader

	mu       sync.Mutex
	links    map[domain.Code]domain.Link
	outlines map[domain.Code]domain.LinkOutline
	accounts map[domain.AccountID]domain.Account
}

func findLosses(ctx context.Context, log eventstore.Reader, models ReadModels) (*losses, error) {
	l := &losses{
		log:      log,
		links:    map[domain.Code]domain.Link{},
		outlines: map[domain.Code]domain.LinkOutline{},
		accounts: map[domain.AccountID]domain.Account{},
	}
	comparing, ctx := errgroup.WithContext(ctx)
	comparing.SetLimit(parallelism)
	readErr := l.readModels(ctx, comparing, models)
	if err := comparing.Wait(); err != nil {
		return nil, err
	}
	for code, outline := range l.outlines {
		if !outline.UpdatedAt.After(l.links[code].UpdatedAt) {
			delete(l.outlines, code) // A whole state says all that it does.
		}
	}
	return l, readErr
}

func (l *losses) readModels(ctx context.Context, comparing *errgroup.Group, models ReadModels) error {
	link := func(known *domain.Link) {
		if known != nil { // A damaged row tells nothing.
			comparing.Go(func() error { return l.compareLink(ctx, *known) })
		}
	}
	if models.Dashboard != nil {
		if err := eachPaged(
			ctx, models.Dashboard.Inspect, func(row dashboard.StoredRow) { link(row.Link) },
		); err != nil {
			return err
		}
		if err := l.compareAccounts(ctx, models.Dashboard); err != nil {
			return err
		}
	}
	if models.Redis != nil {
		if err := eachPaged(
			ctx, models.Redis.Inspect, func(row redismodel.StoredRecord) { link(row.Link) },
		); err != nil {
			return err
		}
	}
	if models.Views == nil {
		return nil
	}
	return models.Views.EachOutline(ctx, func(known domain.LinkOutline) error {
		comparing.Go(func() error { return l.compareOutline(ctx, known) })
		return ctx.Err()
	})
}

// eachPaged visits the rows of a read model whose first and last cursors are empty.
func eachPaged[R any](
	ctx context.Context, page func(ctx context.Context, cursor string, limit int) ([]R, string, error), visit func(R),
) error {
	for cursor := ""; ; {
		rows, next, err := page(ctx, cursor, pageSize)
		for _, row := range rows {
			visit(row)
		}
		if err != nil || next == "" {
			return err
		}
		cursor = next
	}
}

func (l *losses) compareLink(ctx context.Context, known domain.Link) error {
	lost, err := l.isLost(ctx, eventstore.LinkStream(known.Code), known.Revision, known.UpdatedAt)
	if err != nil || !lost {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := l.links[known.Code]
	sameTime := known.UpdatedAt.Equal(kept.UpdatedAt)
	if known.UpdatedAt.After(kept.UpdatedAt) || sameTime && known.Revision > kept.Revision {
		l.links[known.Code] = known
	}
	return nil
}

func (l *losses) compareOutline(ctx context.Context, known domain.LinkOutline) error {
	lost, err := l.isLost(ctx, eventstore.LinkStream(known.Code), known.Revision, known.UpdatedAt)
	if err != nil || !lost {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outlines[known.Code] = known
	return nil
}

func (l *losses) compareAccounts(ctx context.Context, tables *dashboard.Tables) error {
	for after := domain.AccountID(""); ; {
		accounts, err := tables.StoredAccounts(ctx, after, pageSize)
		if err != nil || len(accounts) == 0 {
			return err
		}
		for _, known := range accounts {
			lost, err := l.isLost(ctx, eventstore.AccountStream(known.ID), known.Revision, known.UpdatedAt)
			if err != nil {
				return err
			}
			if lost {
				l.accounts[known.ID] = known
			}
			after = known.ID
		}
	}
}

// isLost reports whether a stream lacks the event that gave a state. The revision alone would not tell,
// since the stream may have grown again, and neither would a position, since a restore changes those.
func (l *losses) isLost(
	ctx context.Context, stream eventstore.Stream, revision domain.Revision, at time.Time,
) (bool, error) {
	records, err := eventstore.ReadWhole(ctx, l.log, stream)
	if err != nil {
		return false, err
	}
	if int(revision) >= len(records) {
		return true, nil
	}
	envelope, err := eventstore.DecodeEnvelope(records[revision])
	return !envelope.Time.Equal(at), err
}
