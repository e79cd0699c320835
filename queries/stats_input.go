package queries

import (
	"context"
	"errors"

	"linkledger/clicks"
	"linkledger/domain"
)

// A Period is a span of time, and the time zone in which its days are cut. From and To are dates or RFC 3339 times.
// Any part may be empty.
type Period struct {
	From, To, Zone string
}

// A StatsInput says which clicks to count, and how finely.
type StatsInput struct {
	Period
	// Interval is day or hour. Empty means day.
	Interval string
	StatsFilter
}

// A StatsFilter picks clicks. Its empty parts match all.
type StatsFilter struct {
	// Tag and Campaign are those that the link had when it was clicked.
	Tag, Campaign string
	// ShortDomain is the name or a host of one.
	ShortDomain string
	// Each of these is a key as an answer gives it, or clicks.NoKey for the empty one.
	Referrer, Country, City, Device, Browser, OS, Target string
}

// askedStats is a parsed StatsInput. Its scope does not yet name a link or an owner, or heed the labels.
type askedStats struct {
	scope    clicks.Scope
	tag      domain.Tag
	campaign domain.Campaign
}

// parseStatsInput names every part that is wrong.
func (s *Service) parseStatsInput(ctx context.Context, input StatsInput) (askedStats, error) {
	period, periodErr := clicks.ParsePeriod(input.From, input.To, input.Zone)
	hourly, intervalErr := parseInterval(input.Interval)
	tag, tagErr := domain.ParseLine("tag", input.Tag, maxFilterLength)
	campaign, campaignErr := domain.ParseLine("campaign", input.Campaign, domain.MaxUTMLength)
	shortDomain, shortDomainErr := s.parseShortDomainFilter(ctx, input.ShortDomain)
	keys, keysErr := parseKeyFilters(input.StatsFilter)
	scope := clicks.Scope{Period: period, Hourly: hourly, Filter: clicks.Filter{ShortDomain: shortDomain, Keys: keys}}
	return askedStats{scope: scope, tag: domain.Tag(tag), campaign: domain.Campaign(campaign)},
		errors.Join(periodErr, intervalErr, tagErr, campaignErr, shortDomainErr, keysErr)
}

func parseInterval(text string) (hourly bool, err error) {
	if text != "" && text != "day" && text != "hour" {
		return false, domain.InvalidValue("interval", "must be day or hour")
	}
	return text == "hour", nil
}

func parseKeyFilters(input StatsFilter) (filters []clicks.KeyFilter, err error) {
	fields := []struct {
		name, text string
		dimension  clicks.Dimension
	}{
		{"referrer", input.Referrer, clicks.ByReferrer},
		{"country", input.Country, clicks.ByCountry},
		{"city", input.City, clicks.ByCity},
		{"device", input.Device, clicks.ByDevice},
		{"browser", input.Browser, clicks.ByBrowser},
		{"os", input.OS, clicks.ByOS},
		{"target", input.Target, clicks.ByTarget},
	}
	for _, field := range fields {
		if field.text == "" {
			continue
		}
		filter, parseErr := clicks.ParseKeyFilter(field.name, field.dimension, field.text)
		filters = append(filters, filter)
		err = errors.Join(err, parseErr)
	}
	return filters, err
}
