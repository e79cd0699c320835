package recovery

import (
	"cmp"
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

// readModels are those that a recovery learns from. Any may be nil.
type readModels struct {
	dashboard *dashboard.Tables
	redis     *redismodel.Model
	views     *clickhouse.Database
}

// openReadModels opens each read model that may know more than the log, in the epoch in which it does.
func openReadModels(
	ctx context.Context, stores Installation, log eventstore.Reader, in Inspection,
) (readModels, error) {
	var models readModels
	var err error
	if epoch := in.epochToRecoverFrom(Dashboard); epoch != "" {
		if models.dashboard, err = stores.OpenDashboard(ctx, epoch); err != nil {
			return models, err
		}
	}
	if epoch := in.epochToRecoverFrom(Resolution); epoch != "" {
		if models.redis, err = stores.OpenRedisModel(epoch, log); err != nil {
			return models, err
		}
	}
	if in.epochToRecoverFrom(ClickStore) != "" {
		models.views, err = stores.OpenClickHouse()
	}
	return models, err
}

// lostStates gathers the newest states that read models know and the log has lost. It keeps no other state,
// so its size is that of the loss and not of the log.
type lostStates struct {
	log eventstore.Reader

	mu       sync.Mutex
	links    map[domain.Code]domain.Link
	outlines map[domain.Code]domain.LinkOutline
	accounts map[domain.AccountID]domain.Account
	teams    map[domain.TeamID]domain.Team
	// shortDomains is empty unless the log has lost a change to them.
	shortDomains domain.ShortDomains
}

func findLostStates(ctx context.Context, log eventstore.Reader, models readModels) (*lostStates, error) {
	l := &lostStates{
		log:      log,
		links:    map[domain.Code]domain.Link{},
		outlines: map[domain.Code]domain.LinkOutline{},
		accounts: map[domain.AccountID]domain.Account{},
		teams:    map[domain.TeamID]domain.Team{},
	}
	comparing, ctx := errgroup.WithContext(ctx)
	comparing.SetLimit(parallelism)
	readErr := l.compareModels(ctx, comparing, models)
	if err := comparing.Wait(); err != nil {
		return nil, err
	}
	for code, outline := range l.outlines {
		if !outline.UpdatedAt.After(l.links[code].UpdatedAt) {
			delete(l.outlines, code) // The whole state is as new, and says more.
		}
	}
	return l, readErr
}

// compareModels reads every state in the models. It hands the comparisons of links to a group, which the caller awaits.
func (l *lostStates) compareModels(ctx context.Context, comparing *errgroup.Group, models readModels) error {
	compare := func(known *domain.Link) {
		if known != nil { // A damaged row tells nothing.
			comparing.Go(func() error { return l.compareLink(ctx, *known) })
		}
	}
	if models.dashboard != nil {
		err := eachPaged(ctx, models.dashboard.Inspect, func(row dashboard.StoredRow) { compare(row.Link) })
		if err != nil {
			return err
		}
		if err := l.compareAccounts(ctx, models.dashboard); err != nil {
			return err
		}
		if err := l.compareTeams(ctx, models.dashboard); err != nil {
			return err
		}
		if err := l.compareShortDomains(ctx, models.dashboard); err != nil {
			return err
		}
	}
	if models.redis != nil {
		err := eachPaged(ctx, models.redis.Inspect, func(row redismodel.StoredRecord) { compare(row.Link) })
		if err != nil {
			return err
		}
	}
	if models.views == nil {
		return nil
	}
	return models.views.EachOutline(ctx, func(known domain.LinkOutline) error {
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

func (l *lostStates) compareLink(ctx context.Context, known domain.Link) error {
	lost, err := l.isLost(ctx, eventstore.LinkStream(known.Code), known.Revision, known.UpdatedAt)
	if err != nil || !lost {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := l.links[known.Code]
	newer := cmp.Or(known.UpdatedAt.Compare(kept.UpdatedAt), cmp.Compare(known.Revision, kept.Revision)) > 0
	if newer {
		l.links[known.Code] = known
	}
	return nil
}

func (l *lostStates) compareOutline(ctx context.Context, known domain.LinkOutline) error {
	lost, err := l.isLost(ctx, eventstore.LinkStream(known.Code), known.Revision, known.UpdatedAt)
	if err != nil || !lost {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outlines[known.Code] = known
	return nil
}

func (l *lostStates) compareAccounts(ctx context.Context, tables *dashboard.Tables) error {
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

func (l *lostStates) compareTeams(ctx context.Context, tables *dashboard.Tables) error {
	for after := domain.TeamID(""); ; {
		teams, err := tables.StoredTeams(ctx, after, pageSize)
		if err != nil || len(teams) == 0 {
			return err
		}
		for _, known := range teams {
			lost, err := l.isLost(ctx, eventstore.TeamStream(known.ID), known.Revision, known.UpdatedAt)
			if err != nil {
				return err
			}
			if lost {
				l.teams[known.ID] = known
			}
			after = known.ID
		}
	}
}

func (l *lostStates) compareShortDomains(ctx context.Context, tables *dashboard.Tables) error {
	known, err := tables.StoredShortDomains(ctx)
	if err != nil || len(known.List) == 0 {
		return err
	}
	revision, at := known.End()
	lost, err := l.isLost(ctx, eventstore.ShortDomainStream, revision, at)
	if lost {
		l.shortDomains = known
	}
	return err
}

// isLost reports whether a stream lacks the event that gave a state. The revision alone would not tell,
// since the stream may have grown again, and neither would a position, since a restore changes those.
func (l *lostStates) isLost(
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
