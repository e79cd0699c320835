package storetest

import (
	"bytes"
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

// mix replays people, bots and refused visits with repeats, summaries, late clicks and a roll-up. After each step, it
// compares every figure with one that is counted here, click by click.
func mix(t *testing.T, f fixture) {
	random := rand.New(rand.NewPCG(20, 20)) //nolint:gosec // Seeded, so that every run has the same clicks.
	all := mixOf(random, 24_000)
	early, late := all[:23_800], all[23_800:]
	afterwards := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

	f.add(early[:9000]...)
	f.add(early[8000:]...)
	f.compare("as delivered", early, mixScopes(f, "", ""))
	f.check(f.Summarise(t.Context(), afterwards))
	f.compare("summarised", early, mixScopes(f, "", "")[:2])
	f.compare("summarised, in part of a day", early, mixScopes(f, "2026-03-01T10:20:00Z", "2026-03-02T11:00:00Z")[:2])

	f.add(slices.Concat(late, early[:500])...)
	f.compare("with late clicks", all, mixScopes(f, "", "")[:2])
	f.check(f.Summarise(t.Context(), afterwards))
	f.compare("summarised again", all, mixScopes(f, "", "")[:2])

	f.rollUp("2026-03-02")
	f.compare("rolled up", all, mixScopes(f, "", ""))

	// A restore may add totals to a day that has a summary.
	restored := clicks.Click{Code: "menu", Owner: "shop", Revision: 9, Visitor: 1}
	restored.Time = time.Date(2026, 3, 1, 3, 0, 0, 0, time.UTC)
	f.addTotal(clicks.Total{TotalKey: restored.TotalKey(), Tally: clicks.Tally{}.With(&restored, true)})
	f.compare("with a restored total", append(all, restored), mixScopes(f, "", "")[:1])
}

// mixOf makes clicks in two hours of each of two days. The link menu has most, so that it is summarised.
func mixOf(random *rand.Rand, count int) []clicks.Click {
	codes := []domain.Code{"menu", "menu", "menu", "menu", "menu", "menu", "bolt~menu", "~a~2Fb"}
	people := []clicks.Audience{
		{Country: "SE", City: "Lund, SE", Device: clicks.Mobile, Browser: "Safari", OS: "iOS"},
		{Country: "SE", Device: clicks.Desktop, Browser: "Firefox", OS: "Linux"},
		{Country: "CI", City: "M'Bengué, CI", Device: clicks.Mobile, Browser: "Chrome", OS: "Android"},
		{},
	}
	all := make([]clicks.Click, count)
	for i := range all {
		day, link, person := random.IntN(2), random.IntN(len(codes)), random.IntN(900)
		// Most come in the first quarter, which makes that worth a summary too.
		minute := random.IntN(120) / (1 + 7*random.IntN(2))
		c := clicks.Click{
			ID: uuid.New(), Code: codes[link], Owner: "shop", Revision: domain.Revision(random.IntN(5)),
			Time:     time.Date(2026, 3, 1+day, 10, minute, 0, i*int(time.Millisecond), time.UTC),
			Audience: people[person%len(people)],
		}
		c.ReferrerHost = []clicks.Host{"", "news.example", "chat.example"}[random.IntN(3)]
		c.Bot = random.IntN(10) == 0
		if random.IntN(8) == 0 {
			c.Refused = []domain.Status{domain.StatusBlocked, domain.StatusExpired}[random.IntN(2)]
		} else {
			c.Target = uint8(random.IntN(3))
		}
		if c.IsPersonsClick() {
			c.Visitor = clicks.VisitorID(1<<63 + uint64(person*100+slices.Index(codes, c.Code)*10+day))
		}
		all[i] = c
	}
	return all
}

// A mixScope is a scope, and the plain way to tell its clicks.
type mixScope struct {
	name string
	clicks.Scope
	picks func(clicks.Click) bool
}

func mixScopes(f fixture, from, to string) []mixScope {
	keyed := func(dimension clicks.Dimension, key string) clicks.Scope {
		return clicks.Scope{Filter: clicks.Filter{Keys: []clicks.KeyFilter{{Dimension: dimension, Key: key}}}}
	}
	onDomain := func(name domain.ShortDomainName) clicks.Scope {
		return clicks.Scope{Owner: "shop", Filter: clicks.Filter{ShortDomain: name}}
	}
	tagged := clicks.Filter{Versions: map[domain.Code][]domain.RevisionRange{
		"menu":      {{First: 1, Last: 1}, {First: 3, Last: domain.LatestRevision}},
		"bolt~menu": {{First: 0, Last: 0}},
	}}
	isTagged := func(c clicks.Click) bool {
		return c.Code == "menu" && (c.Revision == 1 || c.Revision >= 3) || c.Code == "bolt~menu" && c.Revision == 0
	}
	unused := clicks.Filter{Versions: map[domain.Code][]domain.RevisionRange{}}
	scopes := []mixScope{
		{"a link", clicks.Scope{Code: "menu"}, func(c clicks.Click) bool { return c.Code == "menu" }},
		{"everyone", clicks.Scope{}, func(clicks.Click) bool { return true }},
		{"a short domain", onDomain("bolt"), func(c clicks.Click) bool { return c.Code == "bolt~menu" }},
		{"the default domain", onDomain("default"), func(c clicks.Click) bool { return c.Code != "bolt~menu" }},
		{"no country", keyed(clicks.ByCountry, ""), func(c clicks.Click) bool { return c.Country == "" }},
		{"a city", keyed(clicks.ByCity, "M'Bengué, CI"), func(c clicks.Click) bool { return c.Country == "CI" }},
		{"a system", keyed(clicks.ByOS, "ios"), func(c clicks.Click) bool { return c.OS == "iOS" }},
		{"a target", keyed(clicks.ByTarget, "2"), func(c clicks.Click) bool { return c.Target == 2 }},
		{"a tag", clicks.Scope{Filter: tagged}, isTagged},
		{"a link's tag", clicks.Scope{Code: "menu", Filter: tagged}, func(c clicks.Click) bool {
			return c.Code == "menu" && isTagged(c)
		}},
		{"a tag that no link has", clicks.Scope{Filter: unused}, func(clicks.Click) bool { return false }},
	}
	period, err := clicks.ParsePeriod(from, to, "")
	f.check(err)
	for i := range scopes {
		scopes[i].Period = period
		scopes[i].Hourly = true
	}
	return scopes
}

// figures has each figure under a name such as "country SE".
type figures map[string]int64

func (f fixture) compare(step string, all []clicks.Click, scopes []mixScope) {
	f.t.Helper()
	boundary, err := f.Boundary(f.t.Context())
	f.check(err)
	for _, scope := range scopes {
		picked := slices.DeleteFunc(slices.Clone(all), func(c clicks.Click) bool {
			return !scope.picks(c) || c.Time.Before(scope.Start) || !c.Time.Before(scope.End)
		})
		want := plainCount(picked, scope.Code == "")
		got, visitorsMayBeLow := f.figuresOf(scope.Scope)
		if visitorsMayBeLow {
			want["visitors"] = visitorsByFirstClick(all, picked, boundary)
		}
		if !maps.Equal(got, want) {
			f.t.Errorf("%s, %s:\n got %v\nwant %v", step, scope.name, got, want)
		}
		var singles []clicks.Click
		f.check(f.Singles(f.t.Context(), scope.Scope, func(page []clicks.Click) error {
			singles = append(singles, page...)
			return nil
		}))
		isNoSingle := func(c clicks.Click) bool { return c.Refused != "" || c.Time.Before(boundary) }
		picked = slices.DeleteFunc(picked, isNoSingle)
		if !slices.Equal(byID(singles), byID(picked)) {
			f.t.Errorf("%s, %s: the %d single clicks are not the %d wanted", step, scope.name, len(singles),
				len(picked))
		}
	}
}

func (f fixture) figuresOf(scope clicks.Scope) (got figures, visitorsMayBeLow bool) {
	f.t.Helper()
	got = figures{}
	stats, err := clicks.Reader{Store: f.Store}.Stats(f.t.Context(), scope, func(part []clicks.VersionCount) error {
		for _, count := range part {
			got[fmt.Sprint("version ", count.Code, " ", count.Revision)] += count.Clicks
		}
		return nil
	})
	f.check(err)
	got["clicks"] = stats.Clicks
	got["bots"] = stats.BotClicks
	got["visitors"] = stats.Visitors
	stats.By[clicks.Day] = stats.ByDay
	stats.By[clicks.Hour] = stats.ByHour
	for dimension, shares := range stats.By {
		for _, share := range shares {
			got[string(dimension)+" "+share.Key] = share.Clicks
		}
	}
	return got, stats.VisitorsMayBeLow
}

func plainCount(picked []clicks.Click, byLink bool) figures {
	want := figures{"clicks": 0, "bots": 0}
	visitors := map[clicks.VisitorID]bool{}
	for _, c := range picked {
		switch {
		case c.Refused != "" && c.Bot:
		case c.Refused != "":
			want["refused "+string(c.Refused)]++
		case c.Bot:
			want["bots"]++
		default:
			visitors[c.Visitor] = true
			names := fmt.Sprintf("clicks|day %s|hour %s|referrer_host %s|country %s|city %s|device %s|browser %s|os %s",
				c.Time.Format(time.DateOnly), c.Time.Truncate(time.Hour).Format(time.RFC3339), c.ReferrerHost,
				c.Country, c.City, c.Device, c.Browser, c.OS)
			names += fmt.Sprintf("|target %d|version %s %d", c.Target, c.Code, c.Revision)
			if byLink {
				names += "|code " + string(c.Code)
			}
			for name := range strings.SplitSeq(names, "|") {
				want[name]++
			}
		}
	}
	want["visitors"] = int64(len(visitors))
	return want
}

// visitorsByFirstClick counts as totals do: before the boundary, only a visitor's first click of the day has them.
func visitorsByFirstClick(all, picked []clicks.Click, boundary time.Time) int64 {
	first := map[clicks.VisitorID]time.Time{}
	for _, c := range all {
		if earliest, seen := first[c.Visitor]; !seen || c.Time.Before(earliest) {
			first[c.Visitor] = c.Time
		}
	}
	visitors := map[clicks.VisitorID]bool{}
	for _, c := range picked {
		if c.Visitor != 0 && (!c.Time.Before(boundary) || c.Time.Equal(first[c.Visitor])) {
			visitors[c.Visitor] = true
		}
	}
	return int64(len(visitors))
}

// byID gives a copy that can be compared with another.
func byID(list []clicks.Click) []clicks.Click {
	list = slices.Clone(list)
	for i := range list {
		list[i].Time = list[i].Time.UTC()
	}
	slices.SortFunc(list, func(a, b clicks.Click) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return list
}
