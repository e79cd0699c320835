package jobs

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	sweepBatch     = 250
	batchesPerTurn = 8
	// turnTimeout ends a turn that hangs. It leaves time to list every link of the largest sweep.
	turnTimeout = 2 * time.Minute
	// catchUpPasses is how often a sweep looks again for links made while it ran, before it says that it has finished.
	catchUpPasses = 3
)

// A sweepTask is what a worker remembers of one sweep between its turns.
type sweepTask struct {
	Sweeper
	id       domain.SweepID
	lastTurn int

	sweep domain.Sweep
	// outdated means that the sweep's stream may have moved on, and must be read again.
	outdated bool
	claimed  map[domain.Code]bool
	stage    sweepStage
}

// A sweepStage is how far the work of a sweep's present status has come. That work is one or more passes over links.
type sweepStage struct {
	passes int
	// batches are what is left of the present pass.
	batches [][]domain.Code
	// foundLinks means that the present pass has found a link to block.
	foundLinks bool
}

// takeTurn does the next part of the work: up to batchesPerTurn batches, or else the step to the next status.
func (t *sweepTask) takeTurn(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	err := t.work(ctx)
	// After a failure, an append may or may not have been written.
	t.outdated = err != nil
	return err
}

func (t *sweepTask) work(ctx context.Context) error {
	if t.outdated {
		if err := t.load(ctx); err != nil {
			return err
		}
	}
	if t.sweep.Settled {
		return nil
	}
	if t.needsPass() {
		if err := t.beginPass(ctx); err != nil {
			return err
		}
	}
	for range min(batchesPerTurn, len(t.stage.batches)) {
		if err := t.doBatch(ctx, t.stage.batches[0]); err != nil {
			return err
		}
		t.stage.batches = t.stage.batches[1:]
	}
	if len(t.stage.batches) > 0 || t.needsPass() {
		return nil
	}
	advanced, err := t.Commands.AdvanceSweep(ctx, t.sweep)
	if err != nil {
		return err
	}
	t.sweep, t.stage = advanced, sweepStage{}
	return nil
}

// load reads the sweep from the log. The present pass goes on unless the status has changed, or another undo has begun.
func (t *sweepTask) load(ctx context.Context) error {
	sweep, err := eventstore.Load[domain.Sweep](ctx, t.Log, eventstore.SweepStream(t.id))
	if err != nil {
		return err
	}
	if !sweep.Exists() {
		return domain.ErrSweepNotFound
	}
	if sweep.Status != t.sweep.Status || sweep.Undo != t.sweep.Undo {
		t.stage = sweepStage{}
	}
	t.sweep = sweep
	t.claimed = make(map[domain.Code]bool, sweep.Links)
	for _, codes := range sweep.Claims {
		t.noteClaimed(codes)
	}
	return nil
}

func (t *sweepTask) noteClaimed(codes []domain.Code) {
	for _, code := range codes {
		t.claimed[code] = true
	}
}

func (t *sweepTask) needsPass() bool {
	stage := t.stage
	return len(stage.batches) == 0 && (stage.passes == 0 || (stage.foundLinks && stage.passes < catchUpPasses))
}

// beginPass lists the links to block or, for an undo, those that were claimed.
func (t *sweepTask) beginPass(ctx context.Context) error {
	batches := t.sweep.Claims
	if t.sweep.Blocking() {
		codes, err := t.Dashboard.Unswept(ctx, t.sweep)
		if err != nil {
			return err
		}
		batches = slices.Collect(slices.Chunk(codes, sweepBatch))
	}
	t.stage = sweepStage{passes: t.stage.passes + 1, batches: batches}
	return nil
}

// doBatch blocks or unblocks links. The sweep first claims in its own stream those that it will block, so that an undo
// knows every link that may have been blocked.
func (t *sweepTask) doBatch(ctx context.Context, codes []domain.Code) error {
	if !t.sweep.Blocking() {
		return t.Commands.SweepLinks(ctx, t.sweep, codes)
	}
	due, err := t.stillDue(ctx, codes)
	if err != nil || len(due) == 0 {
		return err
	}
	t.stage.foundLinks = true
	unclaimed := slices.DeleteFunc(slices.Clone(due), func(code domain.Code) bool { return t.claimed[code] })
	sweep, err := t.Commands.ClaimForSweep(ctx, t.sweep, unclaimed)
	if err != nil {
		return err
	}
	t.sweep = sweep
	t.noteClaimed(unclaimed)
	return t.Commands.SweepLinks(ctx, t.sweep, due)
}

// stillDue leaves out the links that the dashboard shows to need no block, as when a reviewer has lifted it.
// One that the dashboard lacks, because it is being filled again, stays in.
func (t *sweepTask) stillDue(ctx context.Context, codes []domain.Code) ([]domain.Code, error) {
	links, err := t.Tables.LinksByCode(ctx, codes)
	if err != nil {
		return nil, err
	}
	spared := map[domain.Code]bool{}
	for _, link := range links {
		spared[link.Code] = t.sweep.Block(link) == nil
	}
	return slices.DeleteFunc(slices.Clone(codes), func(code domain.Code) bool { return spared[code] }), nil
}
