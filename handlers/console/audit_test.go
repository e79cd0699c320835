package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// signInAt signs the admin in from a browser in a time zone.
func (s *site) signInAt(zone string) visitor {
	s.t.Helper()
	form := url.Values{"form": {"sign-in"}, "key": {s.admin.key}, "zone": {zone}}
	cookie := visitor{site: s}.post(http.StatusSeeOther, "/sign-in", form.Encode()).Cookies()[0]
	return visitor{site: s, cookie: cookie.Name + "=" + cookie.Value}
}

// writeAutumnNight makes a link that led to lunch at London's first 01:30 of a night, and to dinner at its second.
func (s *site) writeAutumnNight() {
	s.t.Helper()
	created := testlog.Created("menu")
	created.URL = lunch
	for i, event := range []domain.Event{created, domain.LinkRetargeted{URL: dinner}} {
		record, err := eventstore.Encode(eventstore.Envelope{
			ID: uuid.New(), Stream: eventstore.LinkStream("menu"), Revision: domain.Revision(i),
			Time: time.Date(2025, time.October, 26, i, 15, 0, 0, time.UTC), Actor: domain.JobSetup.Actor(),
		}, event)
		if err == nil {
			err = s.core.Log.AppendMany(s.t.Context(), []eventstore.Record{record})
		}
		if err != nil {
			s.t.Fatal(err)
		}
	}
	s.core.CatchUp()
}

func TestASharedSearchIsShownInTheViewersZone(t *testing.T) {
	s := newSite(t, "")
	s.writeAutumnNight()
	v := s.signInAt("Asia/Tokyo")

	search := v.get(http.StatusOK, "/audit?link=menu&zone=America/New_York&from=2025-10-25T20:00&to=2025-10-25T21:00")
	contains(t, search.text, lunch)
	lacks(t, search.text, dinner)
	got := fmt.Sprint(fieldOf(search, "from"), " ", fieldOf(search, "to"), " ", fieldOf(search, "zone"))
	if want := "2025-10-26T09:00:00 2025-10-26T10:00:00 Asia/Tokyo"; got != want {
		t.Errorf("the form holds %s, want %s", got, want)
	}
	for _, path := range []string{"/audit?from=", "/links/menu/past?at="} {
		contains(t, v.get(http.StatusUnprocessableEntity, path+"2025-10-26T01:30&zone=Mars").text, "IANA")
	}
}

func TestEitherOfARepeatedTimeCanBeAskedFor(t *testing.T) {
	s := newSite(t, "")
	s.writeAutumnNight()
	v := s.signInAt("Europe/London")
	const first = `<option value="&#43;01:00" selected>The first`
	const second = `<option value="&#43;00:00" selected>The second`

	page := v.get(http.StatusOK, "/links/menu/past?at=2025-10-26T01:30")
	contains(t, page.text, first, "01:30:00 BST", lunch)
	lacks(t, page.text, dinner)
	for _, query := range []string{"at=2025-10-26T01:30&atOffset=%2B00:00", "at=2025-10-26T01:30:00Z"} {
		contains(t, v.get(http.StatusOK, "/links/menu/past?"+query).text, second, "01:30:00 GMT", dinner)
	}
	lacks(t, v.get(http.StatusOK, "/links/menu/past?at=2025-10-26T02:00&atOffset=%2B01:00").text, "The first")

	page = v.get(http.StatusOK, "/audit?link=menu&from=2025-10-26T01:00&fromOffset=%2B00:00")
	contains(t, page.text, second, dinner)
	lacks(t, page.text, lunch)
	contains(t, v.get(http.StatusUnprocessableEntity, "/audit?from=2025-03-30T01:30").text, "the clocks skip")
}

func TestAHistoryUpToThenLeadsToItsEarlierEvents(t *testing.T) {
	s := newSite(t, "")
	s.core.Log.Write("menu", testlog.Created("menu"))
	for i := range 59 {
		s.core.Log.Write("menu", domain.LinkRetargeted{URL: domain.Destination(fmt.Sprint(lunch, i))})
	}
	v := s.signIn(s.admin.key)
	const past = "/links/menu/past?at=2999-01-01T00%3A00"

	latest := v.get(http.StatusOK, past).text
	contains(t, latest, "events 11 to 60 of 60", `href="?at=2999-01-01T00%3A00&amp;before=10#history">Earlier events`)
	earliest := v.get(http.StatusOK, past+"&before=10").text
	contains(t, earliest, "events 1 to 10 of 60", "https://example.org/menu", "Latest events")
	lacks(t, earliest, "Earlier events")
}

func TestTheLogMarksWhatIsWithheld(t *testing.T) {
	s := newSite(t, "")
	insider := s.account("Ines", "owner", "auditor")
	insider.create(object{"url": lunch, "alias": "own"})
	s.report("own", "It steals passwords", "")

	page := s.signIn(insider.key).get(http.StatusOK, "/audit?link=own").text
	contains(t, page, "Report filed", "withheld from you")
	lacks(t, page, "It steals passwords")
}
