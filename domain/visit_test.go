package domain

import (
	"reflect"
	"testing"
)

const (
	fallbackURL Destination = "https://example.org/closed"
	iosURL      Destination = "https://example.org/ios"
	germanURL   Destination = "https://example.org/de"
)

var (
	withFallback = LinkFallbackChanged{URL: fallbackURL}
	withPassword = LinkPasswordChanged{HasPassword: true, Hash: "hash"}
	withLimit    = LinkVisitLimitChanged{MaxVisits: new(3)}
	notYetOpen   = LinkStartChanged{StartsAt: &later}
	withTargets  = targetsChanged([]Target{
		{When: Condition{OS: IOS, Country: "DE"}, URL: iosURL},
		{When: Condition{Language: "de"}, URL: germanURL},
	}, "")
)

func visitTo(visitor Visitor, events ...Event) Visit {
	route := given[Link](append([]Event{created}, events...)...).Route()
	return route.Visit(noon, visitor)
}

func TestAFallbackIsForALinkThatNobodyStopped(t *testing.T) {
	closers := map[Status]Event{StatusScheduled: notYetOpen, StatusExpired: lapsed, StatusExhausted: LinkExhausted{}}
	for status, closer := range closers {
		want := Visit{Status: status, URL: fallbackURL, IsFallback: true}
		if got := visitTo(Visitor{}, withFallback, withPassword, withLimit, closer); got != want {
			t.Errorf("%s with a fallback: %+v", status, got)
		}
		if got := visitTo(Visitor{}, withLimit, closer); got != (Visit{Status: status}) {
			t.Errorf("%s with none: %+v", status, got)
		}
		for _, stop := range []Event{phishing, LinkDeleted{}, LinkDisabled{}, LinkPurged{}} {
			if got := visitTo(Visitor{}, withFallback, closer, stop); got.URL != "" || got.IsFallback {
				t.Errorf("%s and then %s: %+v", status, stop.Type(), got)
			}
		}
	}
}

func TestTheFirstTargetWhoseConditionsAllHoldWins(t *testing.T) {
	for visitor, want := range map[Traits]Destination{
		{}:                                       created.URL,
		{OS: IOS}:                                created.URL,
		{OS: IOS, Country: "DE", Language: "de"}: iosURL,
		{OS: Android, Country: "DE"}:             created.URL,
		{Language: "de-AT"}:                      germanURL,
		{Language: "del"}:                        created.URL,
	} {
		if got := visitTo(Visitor{Traits: visitor}, withTargets); got.URL != want {
			t.Errorf("%+v is sent to %s, want %s", visitor, got.URL, want)
		}
	}
}

func TestPreferredLanguage(t *testing.T) {
	for header, want := range map[string]Language{
		"": "", "de-at,de;q=0.9,en;q=0.8": "de-AT", "en;q=0.5, fr": "fr", "de;q=0": "", "de,zz-nonsense-$": "de",
		"<script>": "",
	} {
		if got := PreferredLanguage(header); got != want {
			t.Errorf("PreferredLanguage(%q) = %q, want %q", header, got, want)
		}
	}
}

func TestConditionsAreChecked(t *testing.T) {
	got, err := ParseCondition(0, TraitsText{OS: "iOS", Device: "Tablet", Country: "de", Language: "PT-br"})
	if want := "on iOS, on a tablet, in Germany, who prefer Brazilian Portuguese"; err != nil || got.String() != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, text := range []TraitsText{
		{}, {OS: " "}, {OS: "beos"}, {Device: "watch"}, {Language: "german"}, {Language: "und"}, {Language: "*"},
		{Country: "XX"}, {Country: "UK"}, {Country: "EU"}, {Country: "ZZ"}, {Country: "DEU"}, {Country: "276"},
		{Country: "SU"}, {Country: "AA"},
	} {
		if _, err := ParseCondition(0, text); err == nil {
			t.Errorf("%+v is accepted", text)
		}
	}
	for _, country := range []string{"GB", "XK", "TW", "PS", "AQ", "PR", "HK"} {
		if _, err := ParseCondition(0, TraitsText{Country: country}); err != nil {
			t.Errorf("%s: %v", country, err)
		}
	}
}

func TestForwardingAQuery(t *testing.T) {
	const stored = "https://example.org/map?id=4&f[a]=1&a_b=1#!floor/2"
	added := func(query string) string { return "https://example.org/map?id=4&f[a]=1&a_b=1&" + query + "#!floor/2" }
	for _, c := range []struct{ url, query, want string }{
		{stored, "", stored},
		{stored, "src=mail", added("src=mail")},
		{stored, "Store%20Name=North&x.y=1&flag&q=a+b%2B&q=2", added("Store%20Name=North&x.y=1&flag&q=a+b%2B&q=2")},
		{stored, "g[a]=2&id=5&idea=1&%=1", added("g[a]=2&idea=1&%=1")},
		{stored, "x=é#y", added("x=%C3%A9%23y")},
		// Each of these is a stored name to some server.
		{stored, "id=5&ID=5&%69d=5&id[]=5&+id=5&id%00x=5&x=1;id=5&id&f=2&f%5Ba%5D=2&a.b=2&a+b=2", stored},
		{stored, "a[b=2&a%5Bb=2&[id]=5&id]=5&f[0]=9&f[a]x=9&f[a][]=9&%69d[%=5", stored},
		{"https://example.org", "a=1", "https://example.org?a=1"},
		{"https://example.org/?", "a=1", "https://example.org/?a=1"},
		{"https://example.org/#x?a=0", "a=1", "https://example.org/?a=1#x?a=0"},
		{"mailto:desk@example.org", "bcc=x@example.net", "mailto:desk@example.org"},
	} {
		forwarding := []Event{LinkRetargeted{URL: Destination(c.url)}, LinkForwardingChanged{ForwardQuery: true}}
		if got := visitTo(Visitor{Query: c.query}, forwarding...); string(got.URL) != c.want {
			t.Errorf("%s with %q leads to %s, want %s", c.url, c.query, got.URL, c.want)
		}
	}
	if got := visitTo(Visitor{Query: "a=1"}); got.URL != created.URL {
		t.Errorf("a link that does not forward leads to %s", got.URL)
	}
}

func TestEveryDestinationIsListedSweptAndPurged(t *testing.T) {
	elsewhere := LinkFallbackChanged{URL: "https://www.bad.example/"}
	link := given[Link](created, withTargets, elsewhere)
	want := []Destination{created.URL, iosURL, germanURL, elsewhere.URL}
	if !reflect.DeepEqual(link.Destinations(), want) {
		t.Errorf("its destinations are %v", link.Destinations())
	}
	if !(SweepTarget{Domain: "bad.example"}).Covers(link) {
		t.Error("a sweep misses its fallback")
	}
	for seen, want := range map[Revision]Cause{0: "destination-changed", 1: "destination-changed", 2: ""} {
		if err := link.CheckSeen(&seen); causeOf(err) != want {
			t.Errorf("a decision on revision %d: %v", seen, err)
		}
	}
	if purged := link.Evolve(Fact{Event: LinkPurged{}}); len(purged.Destinations()) > 0 {
		t.Errorf("a purged link leads to %v", purged.Destinations())
	}
}

func TestWithheldDestinationsStillSayWhatAVisitorGot(t *testing.T) {
	german := Visitor{Traits: Traits{Language: "de"}}
	for want, events := range map[Visit][]Event{
		{Status: StatusActive, Target: 2}:         {created, withTargets},
		{Status: StatusExpired, IsFallback: true}: {created, lapsed, withFallback},
		{Status: StatusExpired}:                   {created, lapsed, withFallback, LinkFallbackChanged{Removed: true}},
		// This is how the event reads in evidence that has only the digest of its URL.
		{Status: StatusScheduled, IsFallback: true}: {created, notYetOpen, LinkFallbackChanged{}},
	} {
		route := given[Link](events...).WithoutDestinations().Route()
		if got := route.Visit(noon, german); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAnExpiredLinkWithAFallbackIsNotPurgedForItsAge(t *testing.T) {
	keep := Retention{Expired: 1, Deleted: 1}
	if events := given[Link](created, lapsed, withFallback).PurgeIfDue(keep, noon); events != nil {
		t.Errorf("it got %v", events)
	}
	if events := given[Link](created, lapsed, withFallback, LinkDeleted{}).PurgeIfDue(keep, noon); events == nil {
		t.Error("a deleted one is kept")
	}
}

func TestEditingALimit(t *testing.T) {
	limitTo := func(limit int) func(Link) ([]Event, error) {
		return func(l Link) ([]Event, error) {
			return l.Edit(Edit{MaxVisits: &limit, LastVisits: VisitsTaken{Total: 3}}, noon)
		}
	}
	usedUp := []Event{created, withLimit, LinkExhausted{MaxVisits: 3}}
	runSpecs(t, map[string]spec[Link]{
		"the same records nothing": {given: usedUp, when: limitTo(3)},
		"a higher one opens it": {
			given: usedUp,
			when:  limitTo(4),
			then:  []Event{LinkVisitLimitChanged{MaxVisits: new(4)}},
		},
		"none opens it": {given: usedUp, when: limitTo(0), then: []Event{LinkVisitLimitChanged{}}},
		"one that is used up says so": {
			given: usedUp,
			when:  limitTo(2),
			then:  []Event{LinkVisitLimitChanged{MaxVisits: new(2)}, LinkExhausted{MaxVisits: 2}},
		},
		"a permanent link has none": {
			given:   []Event{LinkCreated{Code: "menu", Permanent: true}},
			when:    limitTo(9),
			refused: ErrLinkPermanent,
		},
	})
}

func TestARecoveryNeverLeavesALinkMoreOpen(t *testing.T) {
	known := given[Link](created, withLimit, withPassword, notYetOpen, withTargets, LinkExhausted{MaxVisits: 3})
	known.Password = "" // No read model has it.
	for name, link := range map[string]Link{"lost whole": {}, "lost its later events": given[Link](created)} {
		for _, event := range link.Recover(known).Events {
			link = link.Evolve(Fact{Event: event, At: noon})
		}
		keepsTargets := len(link.Targets) == 2 || link.Disabled
		if !link.HasPassword || link.MaxVisits != 3 || !link.Exhausted || !link.StartsAt.Equal(later) || !keepsTargets {
			t.Errorf("a link that was %s came back as %+v", name, link)
		}
		if again := link.Recover(known).Events; len(again) > 0 {
			t.Errorf("a link that was %s is repaired twice: %+v", name, again)
		}
	}
}

func TestOtherSchemes(t *testing.T) {
	for _, text := range []string{"javascript", "DATA:", "file", "blob", "vbscript", "", "a b", "tel:1"} {
		if _, err := ParseSchemes([]string{text}); err == nil {
			t.Errorf("the scheme %q is admitted", text)
		}
	}
	schemes, schemesErr := ParseSchemes([]string{"tel", "MAILTO:", "market://", "ftp", "https"})
	policy, err := NewDestinationPolicy("https://s.example", false, schemes...)
	if schemesErr != nil || err != nil {
		t.Fatal(schemesErr, err)
	}
	for url, want := range map[string]Cause{
		"tel:+441632960000": "", "mailto:desk@example.org": "", "market://details?id=org.example": "",
		"https://example.org/": "", "tel:": "url-host-invalid", "sms:123": "url-scheme-unsupported",
		"javascript:alert(1)": "url-scheme-unsupported", "tel:1\n2": "url-control-character",
		"ftp://10.0.0.1/": "url-private-address", "ftp://a@example.org/": "url-credentials",
	} {
		if got, err := policy.Parse(url); causeOf(err) != want || (err == nil && string(got) != url) {
			t.Errorf("Parse(%q) = %q, %v; want cause %q", url, got, err, want)
		}
	}
}
