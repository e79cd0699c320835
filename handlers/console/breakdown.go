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

var dimensions = []struct {
	title     string
	dimension clicks.Dimension
}{
	{"Top links", clicks.ByLink}, {"Referrers", clicks.ByReferrer}, {"Countries", clicks.ByCountry},
	{"Devices", clicks.ByDevice}, {"Browsers", clicks.ByBrowser}, {"Operating systems", clicks.ByOS},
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
	Code  domain.Code
}

func breakdownsOf(stats queries.Stats) []breakdown {
	var breakdowns []breakdown
	for _, by := range dimensions {
		if rows := sharesOf(stats, by.dimension); len(rows) > 0 {
			cut := min(len(rows), breakdownLength)
			breakdowns = append(breakdowns, breakdown{Title: by.title, Rows: rows[:cut], More: rows[cut:]})
		}
	}
	return breakdowns
}

func sharesOf(stats queries.Stats, dimension clicks.Dimension) []share {
	var largest int64
	for _, counted := range stats.By[dimension] {
		largest = max(largest, counted.Clicks)
	}
	var rows []share
	for _, counted := range stats.By[dimension] {
		row := share{
			Label: keyLabel(dimension, counted.Key), Clicks: counted.Clicks, Width: percent(counted.Clicks, largest),
			Percent: fmt.Sprintf("%.0f%%", 100*float64(counted.Clicks)/float64(max(stats.Clicks, 1))),
		}
		if dimension == clicks.ByLink {
			row.Code = domain.Code(counted.Key)
		}
		rows = append(rows, row)
	}
	return rows
}

func keyLabel(dimension clicks.Dimension, key string) string {
	switch {
	case key == "" && dimension == clicks.ByReferrer:
		return "Direct, or not sent"
	case key == "":
		return "Unknown"
	case key == clicks.OtherKey:
		return "All others"
	case dimension == clicks.ByDevice && key == string(clicks.TV):
		return "TV"
	case dimension == clicks.ByDevice:
		return capitalise(key)
	case dimension == clicks.ByCountry:
		if region, err := language.ParseRegion(key); err == nil {
			return cmp.Or(display.English.Regions().Name(region), key)
		}
	}
	return key
}
