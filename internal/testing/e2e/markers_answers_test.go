package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"linkledger/internal/testing/testlog"
)

// A subject is a link to ask about.
type subject struct {
	code, owner string
	// at is a time in its past.
	at               time.Time
	reports, appeals []string
}

// answersFromTheLog name the answers that show events, and so may show a tag that was erased.
var answersFromTheLog = []string{
	"/history", "/evidence", "/changes", "/audit", "/appeals", "console /links/", "console /reports/",
}

func (s subject) apiPaths() []string {
	at := url.QueryEscape(s.at.Format(time.RFC3339Nano))
	link := "/links/" + s.code
	return slices.Concat([]string{
		link, link + "?at=" + at, link + "?os=ios", link + "/history?limit=1000", link + "/evidence", link + "/stats",
		link + "/reports", link + "/reports?status=blocked", link + "/reports?status=dismissed", link + "/erasure",
		"/resolve?link=" + s.code, "/links?owner=" + s.owner + "&at=" + at, "/audit/events?limit=1000&link=" + s.code,
		"/stats?owner=" + s.owner, "/notices?owner=" + s.owner,
	}, pathsOf("/reports/%s", s.reports), pathsOf("/reports/%s/erasure", s.reports), pathsOf("/appeals/%s", s.appeals))
}

func (s subject) consolePaths() []string {
	at := url.QueryEscape(s.at.Format(time.RFC3339Nano))
	link := "/links/" + s.code
	return slices.Concat(
		[]string{link, link + "/past?at=" + at, link + "/evidence", link + "/erasure", "/reports/" + s.code},
		pathsOf("/reports/%s/erasure", s.reports), pathsOf("/appeals/%s", s.appeals),
	)
}

func pathsOf(format string, ids []string) (paths []string) {
	for _, id := range ids {
		paths = append(paths, fmt.Sprintf(format, id))
	}
	return paths
}

// These show many links at once.
var (
	apiLists = []string{
		"/links", "/links?status=purged", "/links?status=deleted", "/links?sort=clicks", "/tags", "/stats", "/clicks",
		"/changes?limit=1000", "/reports", "/reports?status=blocked", "/reports?status=dismissed", "/appeals",
		"/appeals?status=upheld", "/appeals?status=closed", "/holds", "/sweeps", "/transparency", "/webhooks",
		"/audit/log?limit=1000", "/audit/events?limit=1000",
	}
	consoleLists = []string{
		"/links", "/links?status=purged", "/tags", "/notices", "/stats", "/stats.csv", "/clicks.csv", "/reports",
		"/reports?status=blocked", "/reports?status=dismissed", "/appeals", "/appeals?status=upheld", "/audit",
		"/holds", "/status",
	}
)

// answers gives all that each role is told about some links. A name is like "owner's API /links".
func (c cast) answers(subjects ...subject) places {
	c.admin.d.t.Helper()
	return joined(
		c.owner.answers("owner", subjects), c.reviewer.answers("reviewer", subjects),
		c.auditor.answers("auditor", subjects), c.admin.answers("admin", subjects),
	)
}

func (c client) apiAnswers(role string, subjects []subject) places {
	c.d.t.Helper()
	paths := slices.Clone(apiLists)
	for _, s := range subjects {
		paths = append(paths, s.apiPaths()...)
	}
	found := places{}
	for _, path := range paths {
		found.add(role+"'s API "+path, c.everyPage(path))
	}
	return found
}

// answers adds the console's pages, and the exports of links.
func (c client) answers(role string, subjects []subject) places {
	c.d.t.Helper()
	found := c.apiAnswers(role, subjects)
	pages := slices.Clone(consoleLists)
	for _, s := range subjects {
		pages = append(pages, s.consolePaths()...)
	}
	console, _ := c.d.signIn("/console", c.key)
	for _, path := range pages {
		found.add(role+"'s console "+path, console.everyPage(path))
	}
	for _, format := range []string{"csv", "jsonl"} {
		exported := c.d.try("export", "--format", format, "--server", c.d.api.url, "--key", c.key)
		found.add(role+"'s export as "+format, exported.out+exported.log)
	}
	return found
}

// settled reads a path until its answer is neither stale nor a passing failure, either of which could hide a marker.
// Only a role other than the admin's may be refused.
func (c client) settled(path string) answer {
	c.d.t.Helper()
	var got answer
	testlog.Eventually(c.d.t, path+" is current", func() bool {
		got = c.call("GET "+path, nil)
		return got.StatusCode != http.StatusServiceUnavailable && got.Header.Get("Linkledger-Stale") == ""
	})
	c.d.expectAnswered(path, got, c.key == c.d.admin.key)
	return got
}

func (d *deployment) expectAnswered(path string, got answer, isAdmin bool) {
	d.t.Helper()
	isRefusal := got.StatusCode == http.StatusForbidden || got.StatusCode == http.StatusNotFound
	if got.StatusCode != http.StatusOK && (isAdmin || !isRefusal) {
		d.t.Errorf("%s answered %d: %.300s", path, got.StatusCode, got.text)
	}
}

var (
	nextCursor    = regexp.MustCompile(`"nextCursor":"([^"]+)"`)
	changesCursor = regexp.MustCompile(`"cursor":"([^"]+)"`)
	nextPage      = regexp.MustCompile(`href="/console([^"#]*[?;]cursor=[^"#]+)`)
)

// everyPage joins the pages of an answer. A path that has several must have a query.
func (c client) everyPage(path string) (all string) {
	c.d.t.Helper()
	for next := path; ; {
		text := c.settled(next).text
		all += text
		cursor, after := nextCursor.FindStringSubmatch(text), changesCursor.FindStringSubmatch(text)
		switch {
		case cursor != nil:
			next = path + "&cursor=" + cursor[1]
		case after != nil && !strings.Contains(text, `"items":[]`):
			next = path + "&after=" + after[1]
		default:
			return all
		}
	}
}

func (v visitor) everyPage(path string) (all string) {
	v.d.t.Helper()
	for {
		var got answer
		testlog.Eventually(v.d.t, path+" is shown", func() bool {
			got = v.send(http.MethodGet, path, "")
			return got.StatusCode != http.StatusServiceUnavailable
		})
		v.d.expectAnswered("/console"+path, got, false)
		all += got.text
		next := nextPage.FindStringSubmatch(got.text)
		if next == nil {
			return all
		}
		path = html.UnescapeString(next[1])
	}
}

// visitsTo gives what each redirect process answers for some links, and shows in their previews. It adds no click.
func (d *deployment) visitsTo(codes ...string) places {
	found := places{}
	for _, p := range d.redirects {
		for _, code := range codes {
			found.add("a visit to "+code, send(d.t, http.MethodHead, p.url+"/"+code, nil, nil).whole())
			found.add("the preview of "+code, get(d.t, p.url+"/"+code+"+").whole())
		}
	}
	return found
}
