package queries

import (
	"context"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

var errClicksOff = &domain.Refusal{
	Kind:    domain.NotFound,
	Cause:   "clicks-off",
	Message: "this server runs with --clicks=off, so it has no statistics",
}

// A Period is a span of time, and the time zone in which its days are cut. From and To are dates or RFC 3339 times.
// Any part may be empty.
type Period struct {
	From, To, Zone string
}

// Stats describe the clicks of a link, an account or the whole service.
type Stats struct {
	clicks.Stats
	Zone *time.Location
	// ImportedClicks is what another shortener had counted for a link. It is in no other figure, and of no period.
	ImportedClicks int64
}

// LinkStats gives a link's statistics.
func (s *Service) LinkStats(ctx context.Context, caller domain.Caller, code domain.Code, input Period) (Stats, error) {
	period, err := s.permitStats(caller, input)
	if err != nil {
		return Stats{}, err
	}
	link, err := eventstore.LoadLink(ctx, s.config.Log, code)
	if err != nil {
		return Stats{}, err
	}
	if !link.Exists() || !caller.SeesStatsOf(link.Owner) {
		return Stats{}, domain.ErrLinkNotFound
	}
	stats, err := s.config.Clicks.Stats(ctx, clicks.Scope{Code: code, Period: period})
	return Stats{Stats: stats, Zone: period.Zone, ImportedClicks: link.ImportedClicks}, err
}

// AccountStats gives the statistics of all of an owner's links. With no owner named,
// it covers all that the caller may see: their own, or for an analyst everyone's.
func (s *Service) AccountStats(
	ctx context.Context, caller domain.Caller, ownerText string, input Period,
) (Stats, error) {
	period, err := s.permitStats(caller, input)
	if err != nil {
		return Stats{}, err
	}
	owner, err := s.parseOwner(ctx, caller, "owner", ownerText)
	if err != nil {
		return Stats{}, err
	}
	if owner == "" && caller.MayReadAllStats() != nil {
		owner = caller.Account.Owner()
	}
	if !caller.SeesStatsOf(owner) {
		return Stats{}, caller.MayReadAllStats()
	}
	moved := s.movedLinks(ctx, owner)
	scope := clicks.Scope{Owner: owner, Gained: moved.Gained, Lost: moved.Lost, Period: period}
	stats, err := s.config.Clicks.Stats(ctx, scope)
	stats.Stale = stats.Stale || moved.Stale
	return Stats{Stats: stats, Zone: period.Zone}, err
}

// movedLinks does not fail. Without the dashboard, clicks count for whoever owned their link then, marked as stale.
func (s *Service) movedLinks(ctx context.Context, owner domain.OwnerID) dashboard.MovedLinks {
	if owner == "" {
		return dashboard.MovedLinks{}
	}
	moved, err := s.config.Dashboard.MovedLinks(ctx, owner)
	if err != nil {
		return dashboard.MovedLinks{Stale: true}
	}
	return moved
}

// permitStats checks that there are statistics which the caller may read, and parses the period.
func (s *Service) permitStats(caller domain.Caller, input Period) (clicks.Period, error) {
	if s.config.Clicks == nil {
		return clicks.Period{}, errClicksOff
	}
	if err := caller.MayReadStats(); err != nil {
		return clicks.Period{}, err
	}
	return clicks.ParsePeriod(input.From, input.To, input.Zone)
}
