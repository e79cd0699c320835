package queries

import (
	"context"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
)

// SingleClicks are the clicks that a caller asked for, ready to be read.
type SingleClicks struct {
	// Since is the store's boundary. Of earlier days only totals remain, and none of their clicks is here.
	Since time.Time
	// Stale means that some clicks have not reached the store.
	Stale bool
	// Read gives the clicks a page at a time, by link.
	Read func(ctx context.Context, use func([]clicks.Click) error) error
}

// LinkClicks gives the single clicks that LinkStats counts, bots' included.
func (s *Service) LinkClicks(
	ctx context.Context, caller domain.Caller, code domain.Code, input StatsInput,
) (SingleClicks, error) {
	picked, _, err := s.pickLinksClicks(ctx, caller, code, input)
	if err != nil {
		return SingleClicks{}, err
	}
	return s.singleClicks(ctx, picked)
}

// AccountClicks gives the single clicks that AccountStats counts, bots' included.
func (s *Service) AccountClicks(
	ctx context.Context, caller domain.Caller, ownerText string, input StatsInput,
) (SingleClicks, error) {
	picked, err := s.pickOwnersClicks(ctx, caller, ownerText, input)
	if err != nil {
		return SingleClicks{}, err
	}
	return s.singleClicks(ctx, picked)
}

func (s *Service) singleClicks(ctx context.Context, picked pickedClicks) (SingleClicks, error) {
	store := s.config.Clicks.Store
	stale := picked.stale || s.config.Clicks.Stale(ctx)
	since, err := store.Boundary(ctx)
	read := func(ctx context.Context, use func([]clicks.Click) error) error {
		return store.Singles(ctx, picked.scope, use)
	}
	return SingleClicks{Since: since.UTC(), Stale: stale, Read: read}, err
}
