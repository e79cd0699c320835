package console_test

import (
	"net/http"
	"testing"
)

func TestTheTransparencyPageAndItsFileShowThePeriodThatWasAsked(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	s.admin.ok("POST /links/menu/block", object{"reason": "Spam"})
	v := s.signIn(s.account("Anna", "analyst").key)
	contains(t, v.get(http.StatusOK, "/transparency").text, "<dt>Made</dt><dd>1</dd>", "No decisions")
	const past = "?from=2020-01-01&to=2020-01-31&tz=Asia/Tokyo"
	contains(t, v.get(http.StatusOK, "/transparency"+past).text,
		"<dt>Made</dt><dd>0</dd>", "transparency.csv?from=2020-01-01&amp;to=2020-01-31&amp;tz=Asia%2fTokyo")
	contains(t, v.get(http.StatusOK, "/transparency.csv"+past).text,
		"2019-12-31T15:00:00Z,2020-01-31T15:00:00Z,blocks.total,0")
	refused := v.get(http.StatusUnprocessableEntity, "/transparency?from=2020-02-02&to=2020-01-01").text
	contains(t, refused, "must not be before")
	lacks(t, refused, "<dt>Made</dt>", "Download")
}
