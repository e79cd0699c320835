package console_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
)

// clickOn stores some clicks of the admin's link, at noon on a day of March 2026.
func (s *site) clickOn(code domain.Code, day, count int, audience clicks.Audience) {
	s.t.Helper()
	batch := make([]clicks.Click, count)
	for i := range batch {
		batch[i] = clicks.Click{
			ID: uuid.New(), Code: code, Owner: domain.OwnerID(s.admin.id), Audience: audience,
			Time: time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC), Visitor: clicks.VisitorID(day),
		}
	}
	if _, err := s.core.Clicks.Add(s.t.Context(), batch); err != nil {
		s.t.Fatal(err)
	}
}

// press follows the link of a page whose text begins in some way.
func (v visitor) press(t *testing.T, page answer, text string) answer {
	t.Helper()
	found := regexp.MustCompile(`<a [^>]*href="(?:/console)?([^"]+)"[^>]*>(?:<bdi[^>]*>)?` + regexp.QuoteMeta(text)).
		FindStringSubmatch(page.text)
	if found == nil {
		t.Fatalf("no link says %q in %s", text, page.text)
	}
	path := html.UnescapeString(found[1])
	if path[0] == '?' {
		path = "/stats" + path
	}
	return v.get(http.StatusOK, path)
}

func TestEachRowOfStatisticsFiltersByItAndKeepsThePeriod(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.admin.create(object{"url": "https://example.org/", "alias": "menu", "tags": []string{"=a&b <i>"}})
	s.admin.create(object{"url": "https://example.org/", "alias": "zoo"})
	s.clickOn("menu", 3, 2, clicks.Audience{Country: "DE"})
	s.clickOn("menu", 10, 4, clicks.Audience{Country: "DE"})
	s.clickOn("menu", 11, 1, clicks.Audience{})
	s.clickOn("menu", 20, 50, clicks.Audience{Country: "DE"})
	s.clickOn("zoo", 10, 3, clicks.Audience{Country: "DE"})
	v := s.signIn(s.admin.key)

	week := v.get(http.StatusOK, "/stats?from=2026-03-08&to=2026-03-14")
	contains(t, week.text, `id="clicks">8<`, "Up 300% from 2", "against the 7 days before")
	contains(t, v.press(t, week, "=a&amp;b &lt;i&gt;").text, `id="clicks">5<`)
	contains(t, v.press(t, week, "10 Mar").text, `id="clicks">7<`, "Clicks by hour", "10 Mar 12:00: 7")
	link := v.press(t, week, "menu")
	contains(t, link.text, `id="clicks">5<`, `id="visitors">2<`)
	german := v.press(t, link, "Germany")
	contains(t, german.text, `id="clicks">4<`, "Up 100% from 2")
	contains(t, v.press(t, german, "Countries: Germany").text, `id="clicks">5<`)
	contains(t, v.press(t, german, "Download CSV").text,
		"2026-03-08,2026-03-14,clicks,,4\n", "2026-03-01,2026-03-07,clicks,,2\n", ",tag,'=a&b <i>,4\n",
		",day,2026-03-10,4\n")
	singles := v.press(t, german, "Download single clicks").text
	contains(t, singles, ",menu,2026-03-10T12:00:00.000Z,")
	lacks(t, singles, "zoo", "2026-03-11")

	contains(t, v.get(http.StatusUnprocessableEntity, "/stats?from=2026-03-08&to=2026-03-01").text, "before from")
	contains(t, v.get(http.StatusUnprocessableEntity, "/stats?from=0001-01-01").text, "must be a date")
}

func TestTopLinksEndWithARowForTheRestAndImportedTotalsAreShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	imported := object{"url": "https://example.org/", "code": "old", "importedClicks": 4321}
	s.admin.expect(http.StatusOK, "POST /bulk/imports", object{"links": []object{imported}})
	for i := range clicks.Top + 7 {
		s.clickOn(domain.Code(fmt.Sprint("link", i)), 1, 1, clicks.Audience{})
	}
	v := s.signIn(s.admin.key)
	contains(t, v.get(http.StatusOK, "/stats?period=all").text, "All others</bdi>\n  <span class=\"right\">7<",
		"imported")
	contains(t, v.get(http.StatusOK, "/stats?link=old").text, "Imported, of no period", "4,321")
}

func TestADayThatIsUnderWayIsComparedWithAsMuchOfTheDayBefore(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	table := s.signIn(s.admin.key).get(http.StatusOK, "/stats.csv?period=today").text
	earlier := regexp.MustCompile(`(?m)^[-0-9]+,([^,]+Z),clicks,`).FindStringSubmatch(table)
	if earlier == nil {
		t.Fatalf("no period ends at a time in %s", table)
	}
	if end, err := time.Parse(time.RFC3339, earlier[1]); err != nil ||
		time.Since(end).Round(time.Hour) != 24*time.Hour {
		t.Errorf("the period before ends at %s", earlier[1])
	}
}

func TestAPageAndItsDownloadsSayWhatDailyTotalsLack(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.clickOn("menu", 3, 2, clicks.Audience{})
	if err := s.core.Clicks.RollUp(t.Context(), time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)); err != nil {
		t.Fatal(err)
	}
	v := s.signIn(s.admin.key)
	contains(t, v.get(http.StatusOK, "/stats?period=all").text, "single clicks cannot be downloaded")
	contains(t, v.get(http.StatusUnprocessableEntity, "/clicks.csv?to=2026-03-04").text, "only daily totals remain")
	contains(t, v.get(http.StatusOK, "/clicks.csv?period=all").Header.Get("Content-Disposition"), "since-2026-03-05")
}
