package storetest

import (
	"slices"
	"testing"
	"time"

	"linkledger/clicks"
)

func (f fixture) hourly(zone string, filter clicks.Filter) clicks.Stats {
	f.t.Helper()
	period, err := clicks.ParsePeriod("", "", zone)
	f.check(err)
	scope := clicks.Scope{Code: "menu", Period: period, Filter: filter, Hourly: true}
	stats, err := clicks.Reader{Store: f.Store}.Stats(f.t.Context(), scope, IgnoreVersions)
	f.check(err)
	return stats
}

func (f fixture) addTotal(total clicks.Total) {
	f.t.Helper()
	importer, canImport := f.Store.(clicks.Importer)
	if !canImport {
		f.t.Fatal("the store cannot take totals")
	}
	f.check(importer.AddTotals(f.t.Context(), []clicks.Total{total}))
}

func hours(_ *testing.T, f fixture) {
	// Berlin's clocks went back at 01:00 UTC on this day, so it had two hours that began at two.
	for _, at := range []string{"2025-10-26T00:10:00Z", "2025-10-26T00:40:00Z", "2025-10-26T01:10:00Z"} {
		f.add(click("menu", at, clicks.Audience{}))
	}
	const inBerlin = "[{2025-10-26T02:00:00+02:00 2} {2025-10-26T02:00:00+01:00 1}]"
	f.expect("Berlin", inBerlin, f.hourly("Europe/Berlin", clicks.Filter{}).ByHour)
	f.expect("Kolkata", "[{2025-10-26T05:00:00+05:30 1} {2025-10-26T06:00:00+05:30 2}]",
		f.hourly("Asia/Kolkata", clicks.Filter{}).ByHour)

	f.rollUp("2025-11-01")
	f.expect("Berlin, from totals", inBerlin, f.hourly("Europe/Berlin", clicks.Filter{}).ByHour)
	f.expect("Kolkata, from totals", "[{2025-10-26T05:30:00+05:30 2} {2025-10-26T06:30:00+05:30 1}]",
		f.hourly("Asia/Kolkata", clicks.Filter{}).ByHour)
}

func oldTotals(_ *testing.T, f fixture) {
	person := click("menu", "2026-03-02T12:00:00Z", clicks.Audience{Country: "SE"})
	person.Visitor = 7
	f.add(person)
	f.rollUp("2026-03-05")
	inSweden := clicks.Filter{Keys: []clicks.KeyFilter{{Dimension: clicks.ByCountry, Key: "SE"}}}
	direct := clicks.Filter{Keys: []clicks.KeyFilter{{Dimension: clicks.ByReferrer}}}
	f.expect("whether visitors may be low", "false false true", f.hourly("", clicks.Filter{}).VisitorsMayBeLow,
		f.hourly("", inSweden).VisitorsMayBeLow, f.hourly("", direct).VisitorsMayBeLow)

	old := clicks.Total{TotalKey: person.TotalKey(), Tally: clicks.Tally{Count: 5}}
	old.Day = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	f.addTotal(old)
	stats := f.hourly("", inSweden)
	f.expect("with a total that has only its count", "6 1 true [{2026-03-02T12:00:00Z 1}] [2026-03-01]",
		stats.Clicks, stats.Visitors, stats.VisitorsMayBeLow, stats.ByHour, stats.DaysWithoutHours)
}

// pages has more clicks than any store's page, and all in one millisecond.
func pages(t *testing.T, f fixture) {
	const count = 60_000
	sent := make([]clicks.Click, count)
	for i := range sent {
		sent[i] = click("menu", "2026-03-01T12:00:00Z", clicks.Audience{})
	}
	f.add(append(sent, click("zoo", "2026-03-01T11:00:00Z", clicks.Audience{}))...)
	f.add(sent[:100]...)
	period, err := clicks.ParsePeriod("", "", "")
	f.check(err)
	var got []clicks.Click
	calls := 0
	f.check(f.Singles(t.Context(), clicks.Scope{Period: period}, func(page []clicks.Click) error {
		got = append(got, page...)
		calls++
		return nil
	}))
	if len(got) != count+1 || calls < 2 || got[count].Code != "zoo" {
		t.Fatalf("got %d clicks in %d pages", len(got), calls)
	}
	if !slices.Equal(byID(got[:count]), byID(sent)) {
		t.Error("the clicks are not those that were added")
	}
}
