package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"linkledger/internal/testing/testlog"
)

// Each marker of a planted link names its age: what the link is now is live, and all else is past.
const (
	past = "past"
	live = "live"
)

// passwordHashMarker is how a password's hash begins.
const passwordHashMarker = "$2a$10$"

// plantedClicks are a planted link's: at each age, one for its destination and one for its target.
const plantedClicks = 4

// A cast has an account of each role that can read something of a link.
type cast struct {
	owner, reviewer, auditor, admin client
}

func (d *deployment) openCast() cast {
	d.t.Helper()
	return cast{
		owner:    d.account("Shop", "owner"),
		reviewer: d.account("Desk", "reviewer"),
		auditor:  d.account("Audit", "auditor"),
		admin:    d.admin,
	}
}

// A plantedLink has a marker of its own in every private field, and in its tags.
type plantedLink struct {
	cast
	code    string
	markers markers
	// url is its live destination, and firstURL its past one.
	url, firstURL string
	createdAt     time.Time
	reports       []string
	appeals       []string
}

// mark gives a marker that no host, tag or search index would change or split.
func (l *plantedLink) mark(age, field string) string {
	marker := "zq" + l.code + age + field + "qz"
	if !slices.Contains(l.markers, marker) {
		l.markers = append(l.markers, marker)
	}
	return marker
}

func (l *plantedLink) markedURL(age, field string) string {
	return "https://" + l.mark(age, field+"host") + ".example.org/" + l.mark(age, field+"path")
}

// fields gives the body of a create or an edit.
func (l *plantedLink) fields(age string) object {
	var query []string
	for _, name := range []string{"source", "medium", "campaign", "term", "content"} {
		query = append(query, "utm_"+name+"="+l.mark(age, "utm"+name))
	}
	l.url = l.markedURL(age, "url") + "?" + strings.Join(query, "&")
	return object{
		"url":         l.url,
		"targets":     []object{{"when": object{"os": "ios"}, "url": l.markedURL(age, "target")}},
		"fallbackUrl": l.markedURL(age, "fallback"),
		"title":       "About " + l.mark(age, "title"),
		"externalId":  l.mark(age, "external"),
		"tags":        []string{l.mark(age, "tag")},
	}
}

// plant makes a link that has had all its fields changed, and has been clicked, held, reported, blocked and appealed.
// It is left in service, with one report open.
func (c cast) plant(code string) *plantedLink {
	c.owner.d.t.Helper()
	l := &plantedLink{cast: c, code: code}
	first := l.fields(past)
	first["alias"] = code
	l.firstURL = l.url
	l.createdAt = as[link](c.owner.expect(http.StatusCreated, "POST /links", first, "Idempotency-Key", code)).CreatedAt
	l.click()
	l.edit(l.fields(live))
	l.click()
	l.moderate()
	l.file("open")
	l.awaitRedirect()
	c.owner.awaitStats("/links/"+code+"/stats", plantedClicks, 0)
	return l
}

func (l *plantedLink) edit(body object) { l.owner.ok("PATCH /links/"+l.code, body) }

// awaitRedirect waits until every redirect process has the link's destination cached. It adds no click.
func (l *plantedLink) awaitRedirect() {
	d := l.owner.d
	d.t.Helper()
	for _, p := range d.redirects {
		testlog.Eventually(d.t, l.code+" leads to its destination", func() bool {
			return send(d.t, http.MethodHead, p.url+"/"+l.code, nil, nil).Header.Get("Location") == l.url
		})
	}
}

func (l *plantedLink) click() {
	l.awaitRedirect()
	for _, agent := range []string{desktop, iPhoneAgent} {
		l.owner.d.redirects[0].click(http.MethodGet, "/"+l.code, "User-Agent", agent)
	}
}

func (l *plantedLink) moderate() {
	path := "POST /links/" + l.code
	l.reviewer.ok(path+"/hold", object{"reason": l.mark(past, "holdnote")})
	l.reviewer.ok(path+"/release", object{"reason": l.mark(past, "releasenote")})

	l.decide(l.file("dismissed"), "dismissed")
	l.decide(l.file("blocked"), "blocked")
	appeal := l.owner.make("/links/"+l.code+"/appeals", object{"statement": l.mark(past, "appealstatement")})
	l.appeals = append(l.appeals, appeal)
	l.admin.expect(http.StatusOK, "POST /appeals/"+appeal+"/decision", object{"outcome": "upheld"})

	l.reviewer.ok(path+"/block", object{"reason": "Phishing", "note": l.mark(past, "directnote")})
	l.reviewer.ok(path+"/unblock", object{"reason": "A mistake"})
}

// file reports the link, and gives the report's ID.
func (l *plantedLink) file(name string) string {
	report := object{"link": l.code, "reason": l.mark(past, name+"statement"), "contact": l.contact(name)}
	id := client{d: l.owner.d}.make("/reports", report)
	l.reports = append(l.reports, id)
	return id
}

func (l *plantedLink) contact(report string) string {
	return l.mark(past, report+"contact") + "@example.net"
}

func (l *plantedLink) decide(report, outcome string) {
	decision := object{"outcome": outcome, "reason": "We looked", "note": l.mark(past, outcome+"note")}
	l.reviewer.expect(http.StatusOK, "POST /reports/"+report+"/decision", decision)
}

// addPastPassword leaves the hash of a password in the link's history.
func (l *plantedLink) addPastPassword() {
	l.edit(object{"password": rightPassword})
	l.edit(object{"password": nil})
	l.markers = append(l.markers, passwordHashMarker)
}

// lengthen adds more events than a process replays without keeping a snapshot.
func (l *plantedLink) lengthen() {
	for i := range 66 {
		l.edit(object{"expiresAt": fmt.Sprintf("%d-01-01T00:00:00Z", 2100+i)})
	}
}

// subject gives what to ask about the link.
func (l *plantedLink) subject() subject {
	return subject{code: l.code, owner: l.owner.id, at: l.createdAt, reports: l.reports, appeals: l.appeals}
}

// searches gives the queries of the list of links that find the link by what it was at an age.
func (l *plantedLink) searches(age string) []string {
	host := l.mark(age, "urlhost") + ".example.org"
	if age == past {
		return []string{"everLedTo=" + host, "everLedTo=" + url.QueryEscape(l.firstURL),
			"everLedTo=" + l.mark(age, "targethost") + ".example.org"}
	}
	return []string{
		"everLedTo=" + host, "everLedTo=" + url.QueryEscape(l.url), "domain=" + host, "q=" + host,
		"tag=" + l.mark(age, "tag"), "owner=" + l.owner.id + "&externalId=" + l.mark(age, "external"),
	}
}

// expectFound checks whether the link is found by what it was at an age, in lists and in statistics.
func (l *plantedLink) expectFound(age string, want bool) {
	t := l.admin.d.t
	t.Helper()
	for _, query := range l.searches(age) {
		// A purged link is listed only when its status is asked for.
		found := slices.Concat(l.admin.links(query), l.admin.links(query+"&status=purged"))
		if isFound := slices.ContainsFunc(found, func(f link) bool { return f.Code == l.code }); isFound != want {
			t.Errorf("whether %s finds the link is %v", query, isFound)
		}
	}
	for _, query := range []string{"campaign=" + l.mark(age, "utmcampaign"), "tag=" + l.mark(age, "tag")} {
		if clicks := decode[stats](t, l.owner.settled("/stats?"+query).text).Clicks; (clicks > 0) != want {
			t.Errorf("the statistics for %s have %d clicks", query, clicks)
		}
	}
}
