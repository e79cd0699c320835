package queries

import (
	"context"
	"strings"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
)

// Transparency is the figures of moderation for a period.
type Transparency struct {
	domain.Transparency
	// From is included and To is not. Each is zero if the period is open at that end.
	From, To time.Time
	// Stale means that recent changes may be missing.
	Stale bool
}

// Transparency gives the figures of a period, which is read as that of statistics is.
func (s *Service) Transparency(ctx context.Context, caller domain.Caller, input Period) (Transparency, error) {
	if err := caller.MayReadTransparency(); err != nil {
		return Transparency{}, err
	}
	period, err := clicks.ParsePeriod(input.From, input.To, input.Zone)
	if err != nil {
		return Transparency{}, err
	}
	start, end := exactBound(input.From, period.Start), exactBound(input.To, period.End)
	figures, current, err := s.config.Dashboard.Transparency(ctx, start, end)
	found := Transparency{Transparency: figures, Stale: !current}
	if input.From != "" {
		found.From = start
	}
	if input.To != "" {
		found.To = end
	}
	return found, err
}

// exactBound gives a bound that was written as a time to the microsecond, as the log has it. A period of clicks has
// only milliseconds. In a query string, an unescaped + in the zone's offset arrives as a space.
func exactBound(text string, rounded time.Time) time.Time {
	if exact, err := domain.ParseTime("", strings.ReplaceAll(text, " ", "+")); err == nil {
		return exact
	}
	return rounded
}
