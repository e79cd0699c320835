package queries

import (
	"context"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
)

var errClicksOff = &domain.Refusal{
	Kind:    domain.NotFound,
	Cause:   "clicks-off",
	Message: "this server runs with --clicks=off, so it has no statistics",
}

// Stats describe the clicks of a link, an account or the whole service.
type Stats struct {
	clicks.Stats
	// Zone and Hourly are as they were asked for.
	Zone   *time.Location
	Hourly bool
	// ImportedClicks is what another shortener had counted for a link. It is in no other figure, and of no period.
	ImportedClicks int64
}

// LinkStats gives a link's statistics.
func (s *Service) LinkStats(
	ctx context.Context, caller domain.Caller, code domain.Code, input StatsInput,
) (Stats, error) {
	picked, link, err := s.pickLinksClicks(ctx, caller, code, input)
	if err != nil {
		return Stats{}, err
	}
	stats, err := s.count(ctx, picked)
	stats.ImportedClicks = link.ImportedClicks
	return stats, err
}

// AccountStats gives the statistics of all of an owner's links. With no owner named,
// it covers all that the caller may see: their own, or for an analyst everyone's.
func (s *Service) AccountStats(
	ctx context.Context, caller domain.Caller, ownerText string, input StatsInput,
) (Stats, error) {
	picked, err := s.pickOwnersClicks(ctx, caller, ownerText, input)
	if err != nil {
		return Stats{}, err
	}
	return s.count(ctx, picked)
}

func (s *Service) count(ctx context.Context, picked pickedClicks) (Stats, error) {
	labels := newLabelCounter(s.config.Dashboard)
	stats, err := s.config.Clicks.Stats(ctx, picked.scope, func(counts []clicks.VersionCount) error {
		labels.add(ctx, counts)
		return nil
	})
	if err != nil {
		return Stats{}, err
	}
	stats.By[clicks.ByTag] = clicks.Rank(labels.byTag)
	stats.By[clicks.ByCampaign] = clicks.Rank(labels.byCampaign)
	stats.Stale = stats.Stale || picked.stale || labels.stale
	return Stats{Stats: stats, Zone: picked.scope.Zone, Hourly: picked.scope.Hourly}, nil
}

// pickedClicks are those that a caller asked for, and may see.
type pickedClicks struct {
	scope clicks.Scope
	// stale means that the scope may not follow recent transfers or edits.
	stale bool
}

func (s *Service) pickLinksClicks(
	ctx context.Context, caller domain.Caller, code domain.Code, input StatsInput,
) (pickedClicks, domain.Link, error) {
	asked, err := s.permitStats(ctx, caller, input)
	if err != nil {
		return pickedClicks{}, domain.Link{}, err
	}
	link, err := eventstore.LoadLink(ctx, s.config.Log, code)
	if err != nil {
		return pickedClicks{}, domain.Link{}, err
	}
	if !link.Exists() || !caller.SeesStatsOf(link.Owner) {
		return pickedClicks{}, domain.Link{}, domain.ErrLinkNotFound
	}
	asked.scope.Code = code
	picked, err := s.narrowToLabels(ctx, asked)
	return picked, link, err
}

func (s *Service) pickOwnersClicks(
	ctx context.Context, caller domain.Caller, ownerText string, input StatsInput,
) (pickedClicks, error) {
	asked, err := s.permitStats(ctx, caller, input)
	if err != nil {
		return pickedClicks{}, err
	}
	owner, err := s.parseOwner(ctx, caller, "owner", ownerText)
	if err != nil {
		return pickedClicks{}, err
	}
	if owner == "" && caller.MayReadAllStats() != nil {
		owner = caller.Account.Owner()
	}
	if !caller.SeesStatsOf(owner) {
		return pickedClicks{}, caller.MayReadAllStats()
	}
	asked.scope.Owner = owner
	picked, err := s.narrowToLabels(ctx, asked)
	if err != nil || owner == "" {
		return picked, err
	}
	// Without the dashboard, clicks count for whoever owned their link then, marked as stale.
	moved, movedErr := s.config.Dashboard.MovedLinks(ctx, owner)
	picked.scope.Gained = moved.Gained
	picked.scope.Lost = moved.Lost
	picked.stale = picked.stale || moved.Stale || movedErr != nil
	return picked, nil
}

// permitStats checks that there are statistics which the caller may read, and parses what was asked.
func (s *Service) permitStats(ctx context.Context, caller domain.Caller, input StatsInput) (askedStats, error) {
	if s.config.Clicks == nil {
		return askedStats{}, errClicksOff
	}
	if err := caller.MayReadStats(); err != nil {
		return askedStats{}, err
	}
	return s.parseStatsInput(ctx, input)
}
