package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

const sweepInterval = 250 * time.Millisecond

// A Sweeper carries out sweeps, and undoes them. They take turns, so that a large one does not hold up a later one.
// All that a sweep has done is in the log, so another worker can take over at any point.
type Sweeper struct {
	Log       eventstore.Reader
	Tables    *dashboard.Tables
	Dashboard *dashboard.Queries
	Commands  *commands.Service
	Logger    *slog.Logger
}

// Run works until the context ends.
func (s Sweeper) Run(ctx context.Context) {
	queue := &sweepQueue{Sweeper: s}
	Repeat(ctx, s.Logger, "sweeping", sweepInterval, func(ctx context.Context) error {
		for {
			worked, err := queue.giveTurn(ctx)
			// A conflict means that the sweep is being undone, or that another worker is at it.
			if errors.Is(err, eventstore.ErrConflict) {
				return nil
			}
			if err != nil || !worked {
				return err
			}
		}
	})
}

// A sweepQueue is the sweeps that one worker has in hand.
type sweepQueue struct {
	Sweeper
	tasks map[domain.SweepID]*sweepTask
	turns int
	// beforeLastTurn is the head of the log when the last turn began.
	beforeLastTurn eventstore.Position
}

// giveTurn lets one sweep work: a new one if there is any, or else the one that has waited longest.
// It reports whether there was one.
func (q *sweepQueue) giveTurn(ctx context.Context) (bool, error) {
	waiting, err := q.waiting(ctx)
	if err != nil || len(waiting) == 0 {
		return false, err
	}
	if err := q.pace(ctx); err != nil {
		return false, err
	}
	task := slices.MinFunc(waiting, func(a, b *sweepTask) int { return cmp.Compare(a.lastTurn, b.lastTurn) })
	q.turns++
	task.lastTurn = q.turns
	return true, task.takeTurn(ctx)
}

// waiting gives the sweeps that have work to do, oldest first, and forgets the rest.
func (q *sweepQueue) waiting(ctx context.Context) ([]*sweepTask, error) {
	ctx, cancel := context.WithTimeout(ctx, upkeepTimeout)
	defer cancel()
	sweeps, err := q.Tables.UnsettledSweeps(ctx)
	if err != nil {
		return nil, err
	}
	var waiting []*sweepTask
	tasks := map[domain.SweepID]*sweepTask{}
	for _, listed := range sweeps {
		task := q.tasks[listed.SweepID]
		if task == nil {
			task = &sweepTask{Sweeper: q.Sweeper, id: listed.SweepID, outdated: true}
		}
		tasks[listed.SweepID] = task
		listedRevision, _ := listed.End()
		if known, _ := task.sweep.End(); known < listedRevision {
			task.outdated = true
		}
		// The dashboard may still list a sweep that has just been settled.
		if task.outdated || !task.sweep.Settled {
			waiting = append(waiting, task)
		}
	}
	q.tasks = tasks
	return waiting, nil
}

// pace waits briefly if the dashboard is more than a turn behind, since that is where new sweeps are found.
func (q *sweepQueue) pace(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, upkeepTimeout)
	defer cancel()
	if _, err := q.Dashboard.AwaitPosition(ctx, q.beforeLastTurn); err != nil {
		return err
	}
	var err error
	q.beforeLastTurn, err = q.Log.Head(ctx)
	return err
}
