// Package storetest is the one suite that every click store must pass, so that all give the same answers.
package storetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
)

// Run runs the suite. open must give an empty store for each case.
func Run(t *testing.T, open func(*testing.T) clicks.Store) {
	t.Helper()
	for name, check := range map[string]func(*testing.T, fixture){
		"repeats in any batches count once":        repeats,
		"days follow the zone":                     zones,
		"the longest code is kept whole":           longestCode,
		"periods pick clicks":                      periods,
		"accounts have totals and top links":       accounts,
		"clicks follow a link to its new owner":    transfers,
		"long lists are cut, and still add up":     longLists,
		"a flood of referrers is counted exactly":  floods,
		"rolling up keeps every total":             rollingUp,
		"a click from before the boundary is late": lateClicks,
		"a mix gives the figures of a plain count": mix,
		"hours follow the zone":                    hours,
		"old totals say what they lack":            oldTotals,
		"single clicks come in pages":              pages,
	} {
		t.Run(name, func(t *testing.T) { check(t, fixture{t: t, Store: open(t)}) })
	}
}

// IgnoreVersions is for a count whose figures by version are of no interest.
func IgnoreVersions([]clicks.VersionCount) error { return nil }

type fixture struct {
	clicks.Store
	t *testing.T
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func click(code domain.Code, at string, audience clicks.Audience) clicks.Click {
	when, err := time.Parse(time.RFC3339, at)
	if err != nil {
		panic(err)
	}
	return clicks.Click{ID: uuid.New(), Code: code, Owner: "shop", Time: when, Audience: audience}
}

func (f fixture) add(batch ...clicks.Click) int {
	f.t.Helper()
	late, err := f.Add(f.t.Context(), batch)
	f.check(err)
	return late
}

func (f fixture) rollUp(day string) {
	f.t.Helper()
	boundary, err := time.Parse(time.DateOnly, day)
	f.check(err)
	f.check(f.RollUp(f.t.Context(), boundary))
}

// stats asks about the link menu, or with an owner about that account.
func (f fixture) stats(owner domain.OwnerID, from, to, zone string) clicks.Stats {
	f.t.Helper()
	period, err := clicks.ParsePeriod(from, to, zone)
	f.check(err)
	scope := clicks.Scope{Period: period}
	if owner == "" {
		scope.Code = "menu"
	} else if owner != "everyone" {
		scope.Owner = owner
	}
	stats, err := clicks.Reader{Store: f.Store}.Stats(f.t.Context(), scope, IgnoreVersions)
	f.check(err)
	return stats
}

func (f fixture) expect(what, want string, got ...any) {
	f.t.Helper()
	if text := fmt.Sprint(got...); text != want {
		f.t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func repeats(_ *testing.T, f fixture) {
	random := rand.New(rand.NewPCG(4, 4)) //nolint:gosec // Seeded, so that every run cuts the same batches.
	var all []clicks.Click
	for i := range 3000 {
		// Many share a millisecond, so only their IDs tell them apart.
		all = append(
			all, click("menu", fmt.Sprintf("2026-03-%02dT12:00:00.%03dZ", 1+i%3, i%7), clicks.Audience{Bot: i%10 == 0}),
		)
	}
	for range 3 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for batch := range slices.Chunk(slices.Concat(all, all[:50]), 500+random.IntN(1000)) {
			f.add(batch...)
		}
	}
	stats := f.stats("", "", "", "")
	totals, err := f.Totals(f.t.Context(), []domain.Code{"menu"})
	f.check(err)
	f.expect(
		"counts", "2700 300 [{2026-03-01 900} {2026-03-02 900} {2026-03-03 900}] map[menu:2700]", stats.Clicks,
		stats.BotClicks, stats.ByDay, totals,
	)
}

func zones(_ *testing.T, f fixture) {
	var none clicks.Audience
	f.add(
		click("menu", "2026-03-10T23:30:00Z", none),
		click("menu", "2026-03-10T18:14:59.999Z", none),
		click("menu", "2026-03-10T18:15:00Z", none),
		click("menu", "2026-03-08T04:30:00Z", none),
		click("menu", "2026-03-09T04:30:00Z", none),
	)
	for zone, want := range map[string]string{
		"UTC":              "[{2026-03-08 1} {2026-03-09 1} {2026-03-10 3}]",
		"Asia/Tokyo":       "[{2026-03-08 1} {2026-03-09 1} {2026-03-11 3}]",
		"Asia/Kathmandu":   "[{2026-03-08 1} {2026-03-09 1} {2026-03-10 1} {2026-03-11 2}]",
		"America/New_York": "[{2026-03-07 1} {2026-03-09 1} {2026-03-10 3}]", // its clocks went forward on the 8th
	} {
		f.expect(zone, want, f.stats("", "", "", zone).ByDay)
	}
}

func periods(_ *testing.T, f fixture) {
	for _, at := range []string{
		"2026-03-01T00:00:00Z", "2026-03-02T12:00:00Z", "2026-03-10T23:30:00Z", "2026-03-11T00:00:00Z",
	} {
		f.add(click("menu", at, clicks.Audience{}))
	}
	f.rollUp("2026-03-05")
	for period, want := range map[[3]string]string{
		{"2026-03-10", "2026-03-10", ""}:                     "1",
		{"2026-03-11", "", "Asia/Tokyo"}:                     "2",
		{"", "2026-03-10", "Asia/Tokyo"}:                     "2",
		{"2026-03-10T23:30:00Z", "2026-03-11T00:00:00Z", ""}: "1",
		{"2026-03-10T23:30:00.0001Z", "", ""}:                "1",
		{"2026-03-02", "2026-03-02", "America/Los_Angeles"}:  "1",
		{"2026-03-01T00:00:01Z", "2026-03-02T00:00:01Z", ""}: "1",
		{"0001-01-01", "9999-12-31", ""}:                     "4",
		{"2027-01-01", "", ""}:                               "0",
	} {
		f.expect(fmt.Sprint(period), want, f.stats("", period[0], period[1], period[2]).Clicks)
	}
	for period, want := range map[[3]string]string{
		{"2026-03-02T10:00:00Z", "2026-03-02T14:00:00Z", ""}: "0 [2026-03-02]",
		{"2026-03-02T00:00:00Z", "2026-03-02T01:00:00Z", ""}: "1 [2026-03-02]",
		{"2026-03-03", "2026-03-11", "Asia/Tokyo"}:           "2 [2026-03-02]",
		{"2026-03-02", "2026-03-02", ""}:                     "1 []",
		{"", "", "Asia/Tokyo"}:                               "4 []",
	} {
		stats := f.stats("", period[0], period[1], period[2])
		f.expect(fmt.Sprint(period, " and the days that it cuts"), want, stats.Clicks, stats.CutDays)
	}
}

// mixed gives clicks of two owners' links on two days.
func mixed() []clicks.Click {
	phone := clicks.Audience{
		ReferrerHost: "news.example",
		Country:      "SE",
		Device:       clicks.Mobile,
		Browser:      "Safari",
		OS:           "iOS",
	}
	others := click("zoo", "2026-03-01T09:00:00Z", phone)
	others.Owner = "zoo"
	return []clicks.Click{
		click("menu", "2026-03-01T23:00:00Z", phone),
		click("menu", "2026-03-02T23:00:00Z", phone),
		click("menu", "2026-03-01T10:00:00Z", clicks.Audience{}),
		click("menu", "2026-03-01T11:00:00Z", clicks.Audience{Bot: true, Country: "US"}),
		click("Menu", "2026-03-01T12:00:00Z", phone),
		others,
	}
}

func accounts(_ *testing.T, f fixture) {
	f.add(mixed()...)
	f.expect(
		"a link",
		"map[browser:[{Safari 2} { 1}] city:[{ 3}] country:[{SE 2} { 1}] device:[{mobile 2} { 1}] os:[{iOS 2} { 1}] "+
			"referrer_host:[{news.example 2} { 1}] target:[{0 3}]]",
		f.stats("", "", "", "").By,
	)
	for owner, want := range map[domain.OwnerID]string{
		"shop": "4 1 [{menu 3} {Menu 1}]", "everyone": "5 1 [{menu 3} {Menu 1} {zoo 1}]", "nobody": "0 0 []",
	} {
		stats := f.stats(owner, "", "", "")
		f.expect(string(owner), want, stats.Clicks, stats.BotClicks, stats.By[clicks.ByLink])
	}
}

func longLists(_ *testing.T, f fixture) {
	var batch []clicks.Click
	for i := range 150 {
		for day := range 1 + i/149 {
			at := fmt.Sprintf("2026-03-%02dT%02d:%02d:00Z", 1+8*day+i/96, i%96/4, i%4*15)
			host := clicks.Host(fmt.Sprintf("h%03d", i))
			batch = append(batch, click("menu", at, clicks.Audience{ReferrerHost: host}))
		}
	}
	f.add(batch...)
	for range 2 {
		stats := f.stats("", "", "", "")
		shares := stats.By[clicks.ByReferrer]
		f.expect(
			"referrers", "151 101 [{h149 2} {h000 1}] [{h098 1} {(other) 50}]", stats.Clicks, len(shares), shares[:2],
			shares[len(shares)-2:],
		)
		f.rollUp("2026-03-05")
	}
}

func rollingUp(_ *testing.T, f fixture) {
	repeated := mixed()
	f.add(repeated...)
	f.add(repeated[:4]...)
	summary := func() string {
		totals, err := f.Totals(f.t.Context(), []domain.Code{"menu", "zoo", "unvisited"})
		f.check(err)
		maps.DeleteFunc(totals, func(_ domain.Code, total int64) bool { return total == 0 })
		link, account := f.stats("", "", "", ""), f.stats("shop", "", "", "")
		return fmt.Sprint(link.Clicks, link.BotClicks, link.ByDay, link.By, account.By, totals)
	}
	before := summary()
	for _, boundary := range []string{"2026-03-02", "2026-03-02", "2026-02-01"} {
		f.rollUp(boundary)
		f.expect("rolled up to "+boundary, before, summary())
	}
	tokyo := f.stats("", "", "", "Asia/Tokyo")
	f.expect("in Tokyo", "[{2026-03-01 2} {2026-03-03 1}] [2026-03-01]", tokyo.ByDay, tokyo.UTCDays)
	f.rollUp("2026-04-01")
	f.expect("all rolled up", before, summary())
}

func lateClicks(_ *testing.T, f fixture) {
	old := click("menu", "2026-03-01T23:59:59.999Z", clicks.Audience{})
	f.add(old)
	f.rollUp("2026-03-02")
	late := f.add(old, click("menu", "2026-03-02T00:00:00Z", clicks.Audience{}))
	f.expect("late, and counted", "1 2", late, f.stats("", "", "", "").Clicks)
}

func transfers(_ *testing.T, f fixture) {
	by := func(owner domain.OwnerID, code domain.Code, day string) clicks.Click {
		made := click(code, day+"T12:00:00Z", clicks.Audience{})
		made.Owner = owner
		return made
	}
	for _, day := range []string{"2026-03-01", "2026-03-05"} {
		f.add(by("shop", "menu", day), by("zoo", "menu", day), by("shop", "kept", day), by("zoo", "lions", day))
	}
	f.rollUp("2026-03-03")
	period, err := clicks.ParsePeriod("", "", "")
	f.check(err)
	// More codes than the text of a query could hold.
	many := []domain.Code{"menu"}
	for i := range 40_000 {
		many = append(many, domain.Code(fmt.Sprint("unvisited", i)))
	}
	for want, scope := range map[string]clicks.Scope{
		"2 [{kept 2}]":           {Owner: "shop", Lost: []domain.Code{"menu"}},
		"6 [{menu 4} {lions 2}]": {Owner: "zoo", Gained: many},
		"4 [{menu 4}]":           {Owner: "zoo", Gained: []domain.Code{"menu"}, Lost: []domain.Code{"lions"}},
	} {
		scope.Period = period
		stats, err := clicks.Reader{Store: f.Store}.Stats(f.t.Context(), scope, IgnoreVersions)
		f.check(err)
		f.expect(string(scope.Owner), want, stats.Clicks, stats.By[clicks.ByLink])
	}
}

func longestCode(t *testing.T, f fixture) {
	code := domain.NewCode(domain.ShortDomainName(strings.Repeat("n", 32)), domain.Path(strings.Repeat("ü", 100)))
	sent := []clicks.Click{
		click(code, "2030-01-01T12:00:00Z", clicks.Audience{}),
		click("bolt~sale", "2030-01-01T12:00:01Z", clicks.Audience{}),
		click(code, "2030-01-03T12:00:00Z", clicks.Audience{}),
	}
	received, err := clicks.Decode(nil, clicks.Encode(sent))
	f.check(err)
	f.add(received...)
	f.check(f.RollUp(t.Context(), time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)))
	totals, err := f.Totals(t.Context(), []domain.Code{code, "bolt~sale", "sale"})
	if err != nil || totals[code] != 2 || totals["bolt~sale"] != 1 || totals["sale"] != 0 {
		t.Errorf("the totals are %v, %v", totals, err)
	}
}
