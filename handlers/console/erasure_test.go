package console_test

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestALinkIsErasedOnlyAsItsPageShowed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	admin := s.signInAs("admin")
	const past, everything = "/links/menu/erasure", "/links/menu/erasure?erase=everything"
	const supper = "https://example.org/supper"
	const typed = "reason=Asked+for&confirm=menu"
	created := as[struct{ CreatedAt time.Time }](s.owner.expect(http.StatusOK, "GET /links/menu", nil)).CreatedAt

	stale := admin.fill(past, "erase", typed)
	s.owner.ok("PATCH /links/menu", object{"url": supper})
	again := stale.send(http.StatusConflict)
	contains(t, again.text, "nothing was erased", lunch, "It asks for a password", "1 reporter", "Asked for")
	contains(t, again.text, "stay as it is now", "What will remain", "must not quote what is erased")
	lacks(t, again.text, supper)
	admin.fill(past, "erase", "reason=Asked+for&confirm=other").send(http.StatusUnprocessableEntity)

	contains(t, admin.follow(admin.fill(past, "erase", typed).send(http.StatusSeeOther)).text, "Past erased", supper)
	then := admin.get(http.StatusOK, "/links/menu/past?at="+created.Format("2006-01-02T15:04:05.000000Z")).text
	contains(t, then, `<dt>Destination</dt><dd><em class="soft">(erased)`)
	contains(t, then, `<dt>Title</dt><dd><em class="soft">(erased)`)
	contains(t, admin.get(http.StatusOK, "/reports/menu").text, "another destination, which has been erased")

	contains(t, admin.get(http.StatusOK, everything).text, "will be purged", supper, "Our menu")
	contains(t, admin.follow(admin.fill(everything, "erase", typed).send(http.StatusSeeOther)).text, "link is erased")
	for _, path := range []string{"/links?q=menu", "/links/menu", "/reports/menu", "/audit?link=menu"} {
		page := admin.get(http.StatusOK, path).text
		contains(t, page, "(erased)")
		lacks(t, page, lunch, supper, "Our menu", "It asks for a password", "reporter@example.org")
	}
}

func TestAnErasureThatWouldBeRefusedHasNoForm(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	admin := s.signInAs("admin")
	s.admin.ok("POST /accounts/"+s.owner.id+"/hold", object{"reason": "A court order"})
	for path, why := range map[string]string{"/links/menu/erasure": "on hold", "/links/blocked/erasure": "appeal"} {
		page := admin.get(http.StatusOK, path).text
		contains(t, page, "It cannot be erased now", why)
		lacks(t, page, "Public reason")
	}
}

func TestAPreviewCountsTheValuesThatItHasNoRoomFor(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	for i := range 101 {
		text := strings.Repeat("a", i+1)
		s.admin.ok("PATCH /links/menu", object{"url": lunch + text, "title": text})
	}
	page := s.signIn(s.admin.key).get(http.StatusOK, "/links/menu/erasure?erase=everything").text
	contains(t, page, "the first 200 of 203 values", "<dt>Destination</dt><dd>102</dd>", "<dt>Title</dt><dd>101</dd>")
}

func TestErasedStatementsSaySo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	admin := s.signInAs("admin")
	path := "/reports/" + s.report("menu", "<b>My own words", "me@example.org") + "/erasure"
	contains(t, admin.get(http.StatusOK, "/reports/menu").text, path)
	contains(t, admin.get(http.StatusOK, path).text, "&lt;b&gt;My own words", "1 reporter")
	erased := admin.follow(admin.fill(path, "erase", "reason=Asked+for").send(http.StatusSeeOther))
	for _, page := range []answer{erased, admin.get(http.StatusOK, "/reports")} {
		contains(t, page.text, "(erased)", "It asks for a password")
		lacks(t, page.text, "My own words", "me@example.org", path)
	}

	s.admin.ok("POST /appeals/blocked.1/decision", object{"outcome": "rejected", "reason": "No"})
	s.admin.ok("POST /links/blocked/erase", object{"reason": "Asked for", "keepCurrent": true})
	for _, path := range []string{"/links/blocked", "/appeals?status=rejected", "/appeals/blocked.1"} {
		page := admin.get(http.StatusOK, path).text
		contains(t, page, "(erased)")
		lacks(t, page, "It is my shop", "A private note")
	}
}
