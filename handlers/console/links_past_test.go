package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestAnAuditorListsLinksByTheirPast(t *testing.T) {
	s := newSite(t, "")
	owner := s.account("Olive", "owner")
	auditor := s.account("Audrey", "auditor")
	owner.create(object{"url": lunch, "alias": "menu"})
	then := as[struct{ Items []struct{ At time.Time } }](owner.current("/links/menu/history")).Items[0].At
	owner.ok("PATCH /links/menu", object{"url": "https://elsewhere.example/"})
	owner.ok("POST /links/menu/disable", nil)
	owner.create(object{"url": dinner, "alias": "later"})
	atThen := "&at=" + then.Format("2006-01-02T15:04:05.000000Z")
	v := s.signIn(auditor.key)

	past := auditor.current("/links?owner=" + owner.id + atThen).text
	contains(t, past, lunch, `"status":"active"`)
	lacks(t, past, "later", `"clicks"`)
	page := v.get(http.StatusOK, "/links?owner=Olive"+atThen).text
	contains(t, page, "As they were on", lunch, "/links/menu/past?at=", ">active</span>")
	lacks(t, page, dinner)

	for sought, want := range map[string]string{
		lunch: "menu", "HTTP://Example.org/lunch#top": "menu", "example.org/lunch": "menu",
		"example.org": "later menu", "elsewhere.example": "menu", lunch + "?more": "",
		"example.org:8080": "later menu", "example.org:8080/lunch": "",
	} {
		var codes []string
		found := auditor.current("/links?everLedTo=" + url.QueryEscape(sought))
		for _, item := range as[struct{ Items []struct{ Code string } }](found).Items {
			codes = append(codes, item.Code)
		}
		if got := strings.Join(codes, " "); got != want {
			t.Errorf("the links that ever led to %s are %q, want %q", sought, got, want)
		}
	}
	contains(t, v.get(http.StatusOK, "/links?everLedTo="+url.QueryEscape(lunch)).text, "elsewhere.example")

	for query, complaint := range map[string]string{
		atThen:                            "an owner",
		"owner=me&status=active" + atThen: "no other filter",
		"owner=nobody" + atThen:           "any account",
		"owner=me&at=yesterday":           "RFC 3339",
		"everLedTo=two+words":             "a URL or a domain",
		"everLedTo=https://":              "a URL or a domain",
	} {
		contains(t, auditor.expect(http.StatusUnprocessableEntity, "GET /links?"+query, nil).text, complaint)
		contains(t, v.get(http.StatusUnprocessableEntity, "/links?"+query).text, complaint)
	}
}
