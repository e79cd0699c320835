package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// Sweeps lists every sweep, oldest first.
func (s *Service) Sweeps(ctx context.Context, caller domain.Caller, paging Paging) (Page[domain.Sweep], error) {
	if err := caller.MayReview(); err != nil {
		return Page[domain.Sweep]{}, err
	}
	page, err := s.config.Dashboard.Sweeps(ctx, paging.Cursor, paging.Limit)
	return Page[domain.Sweep](page), err
}

// A Sweep is one sweep. Stale means that links which its undo left blocked may not all have been counted.
type Sweep struct {
	domain.Sweep
	Stale bool
}

// Sweep gives a sweep as the log has it, but for its note. A sweep may cover the caller's own links,
// so the note is shown only on each link's block.
func (s *Service) Sweep(ctx context.Context, caller domain.Caller, id domain.SweepID) (Sweep, error) {
	if err := caller.MayReview(); err != nil {
		return Sweep{}, err
	}
	sweep, err := eventstore.Load[domain.Sweep](ctx, s.config.Log, eventstore.SweepStream(id))
	if err == nil && !sweep.Exists() {
		err = domain.ErrSweepNotFound
	}
	sweep.Note = ""
	if err != nil || !sweep.MayHaveSpared() {
		return Sweep{Sweep: sweep}, err
	}
	links, current, err := s.config.Dashboard.CountSpared(ctx, sweep)
	return Sweep{Sweep: sweep.WithStillBlocked(links), Stale: !current}, err
}

// A SweepPreview is the first of the links that a sweep would block, and the count of them all.
type SweepPreview struct {
	LinkList
	Count int
}

// PreviewSweep is a sweep's dry run, with up to limit links. It changes nothing, so an auditor may ask for it too.
func (s *Service) PreviewSweep(
	ctx context.Context, caller domain.Caller, target domain.SweepTarget, limit int,
) (SweepPreview, error) {
	if err := caller.MayReview(); err != nil {
		return SweepPreview{}, err
	}
	links, err := s.listLinks(ctx, dashboard.FilterOf(target), Paging{Limit: limit})
	if err != nil {
		return SweepPreview{}, err
	}
	count, _, err := s.config.Dashboard.CountTarget(ctx, target)
	return SweepPreview{LinkList: links, Count: count}, err
}
