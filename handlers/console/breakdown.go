package console

import (
	"cmp"
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/queries"
)

// breakdownLength is how many rows of a breakdown are shown before the rest are folded away.
const breakdownLength = 6

// A statsList is one way of dividing clicks.
type statsList struct {
	title string
	// name is that of its filter, and of its rows in a download.
	name      string
	dimension clicks.Dimension
	// dullKey, if set, is one that is not worth a list by itself.
	dullKey *string
}

var statsLists = []statsList{
	{title: "Top links", name: "link", dimension: clicks.ByLink},
	{title: "Referrers", name: "referrer", dimension: clicks.ByReferrer},
	{title: "Countries", name: "country", dimension: clicks.ByCountry},
	{title: "Cities", name: "city", dimension: clicks.ByCity, dullKey: new("")},
	{title: "Devices", name: "device", dimension: clicks.ByDevice},
	{title: "Browsers", name: "browser", dimension: clicks.ByBrowser},
	{title: "Operating systems", name: "os", dimension: clicks.ByOS},
	{title: "Tags, when clicked", name: "tag", dimension: clicks.ByTag},
	{title: "Campaigns", name: "campaign", dimension: clicks.ByCampaign},
	{title: "Targets", name: "target", dimension: clicks.ByTarget, dullKey: new("0")},
	{title: "Refused visits", name: "refused", dimension: clicks.Refused},
}

// A breakdown is the clicks by one dimension, such as the country.
type breakdown struct {
	Title      string
	Rows, More []share
}

type share struct {
	Label, Percent string
	Clicks         int64
	// Width is against the largest share, for a bar.
	Width string
	// Query is that of the page of statistics with only this row's clicks. It is empty if they cannot be picked.
	Query string
}

func (s *server) breakdownsOf(stats queries.Stats, asked statsRequest) []breakdown {
	var breakdowns []breakdown
	for _, list := range statsLists {
		counted := stats.By[list.dimension]
		isDull := len(counted) == 1 && list.dullKey != nil && counted[0].Key == *list.dullKey
		if len(counted) == 0 || isDull {
			continue
		}
		rows := s.sharesOf(stats, list, asked)
		cut := min(len(rows), breakdownLength)
		breakdowns = append(breakdowns, breakdown{Title: list.title, Rows: rows[:cut], More: rows[cut:]})
	}
	return breakdowns
}

func (s *server) sharesOf(stats queries.Stats, list statsList, asked statsRequest) []share {
	var largest int64
	for _, counted := range stats.By[list.dimension] {
		largest = max(largest, counted.Clicks)
	}
	var rows []share
	for i, counted := range stats.By[list.dimension] {
		// The rest is known by its place, since a tag may have the same name.
		isRest := i == clicks.Top
		row := share{Clicks: counted.Clicks, Width: percent(counted.Clicks, largest)}
		switch {
		case isRest:
			row.Label = "All others"
		case list.dimension == clicks.ByLink:
			row.Label = s.linkName(domain.Code(counted.Key))
		default:
			row.Label = keyLabel(list.dimension, counted.Key)
		}
		// Refused visits are no part of the clicks.
		if list.dimension != clicks.Refused {
			row.Percent = fmt.Sprintf("%.0f%%", 100*float64(counted.Clicks)/float64(max(stats.Clicks, 1)))
		}
		if list.dimension != clicks.Refused && !isRest {
			row.Query = asked.Query(list.name, cmp.Or(counted.Key, clicks.NoKey))
		}
		rows = append(rows, row)
	}
	return rows
}

// An activeFilter is one that narrows a page of statistics.
type activeFilter struct {
	Label string
	// Without is the page's query with the filter taken off.
	Without string
}

// Filters gives those of the page.
func (a statsRequest) Filters() (filters []activeFilter) {
	add := func(name, title, label string) {
		filters = append(filters, activeFilter{Label: title + ": " + label, Without: a.Query(name, "")})
	}
	if value := a.query.Get("shortDomain"); value != "" {
		add("shortDomain", "Short domain", value)
	}
	for _, list := range statsLists {
		value := a.query.Get(list.name)
		if value == "" || list.dimension == clicks.ByLink {
			continue
		}
		if value == clicks.NoKey && list.dimension != clicks.ByTag && list.dimension != clicks.ByCampaign {
			value = ""
		}
		add(list.name, list.title, keyLabel(list.dimension, value))
	}
	return filters
}

func keyLabel(dimension clicks.Dimension, key string) string {
	switch {
	case key == "" && dimension == clicks.ByReferrer:
		return "Direct, or not sent"
	case key == "":
		return "Unknown"
	case dimension == clicks.ByDevice && key == string(clicks.TV):
		return "TV"
	case dimension == clicks.ByDevice, dimension == clicks.Refused:
		return capitalise(key)
	case dimension == clicks.ByTarget && key == "0":
		return "The link's own destination"
	case dimension == clicks.ByTarget:
		return "Target " + key
	case dimension == clicks.ByCountry:
		if region, err := language.ParseRegion(key); err == nil {
			return cmp.Or(display.English.Regions().Name(region), key)
		}
	}
	return key
}
