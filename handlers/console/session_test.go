package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

func TestASessionIsSealedAndEndsWithItsKey(t *testing.T) {
	t.Parallel()
	s := newSite(t, "/go")
	owner := s.account("Owner", "owner")
	cookie := s.sessionCookie(owner.key)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Path != "/go/console" ||
		strings.Contains(cookie.Value, owner.id) {
		t.Errorf("the cookie is %s", cookie)
	}
	visitor{site: s, cookie: cookie.Name + "=" + owner.key}.get(http.StatusSeeOther, "/links")
	v := s.signIn(owner.key)
	byCookie := s.send(http.MethodGet, "/api/v1/links", "", http.Header{"Cookie": {v.cookie}})
	if byCookie.StatusCode != http.StatusUnauthorized {
		t.Errorf("the API answered the cookie with %d", byCookie.StatusCode)
	}

	contains(t, v.get(http.StatusOK, "/links").text, `href="/go/console/assets/console.css`)
	s.admin.expect(http.StatusOK, "DELETE /accounts/"+owner.id+"/keys/"+strings.Split(owner.key, "_")[2], nil)
	if to := v.get(http.StatusSeeOther, "/links").Header.Get("Location"); to != "/go/console/sign-in?next=%2Flinks" {
		t.Errorf("a revoked key leads to %q", to)
	}
	if kept := fieldOf(v.post(http.StatusUnauthorized, "/links", "form=create&url="+lunch), "url"); kept != lunch {
		t.Errorf("a form sent after that kept %q", kept)
	}
}

func TestSigningInLeadsOnlyToThisConsole(t *testing.T) {
	t.Parallel()
	s := newSite(t, "/go")
	v := s.signIn(s.admin.key)
	for next, want := range map[string]string{
		"/links?q=a":             "/links?q=a",
		"https://other.example/": "/",
		"/../../x":               "/",
		"/%2E%2e/x":              "/",
		`/\other.example`:        "/",
	} {
		path := "/sign-in?next=" + url.QueryEscape(next)
		got := v.post(http.StatusSeeOther, path, "form=sign-in&key="+s.admin.key, "Origin", "https://s.example")
		if got.Header.Get("Location") != "/go/console"+want || !got.Cookies()[0].Secure {
			t.Errorf("signing in for %s over TLS gave %v", next, got.Header)
		}
	}
}

func TestAFormFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, "/go")
	owner := s.account("Owner", "owner")
	v := s.signIn(owner.key)
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-site"},
		{"Origin", "https://other.example"},
		{"Origin", "null"},
	} {
		v.post(http.StatusForbidden, "/links", "form=create&url="+lunch, header...)
		v.post(http.StatusForbidden, "/sign-in", "form=sign-in&key="+s.admin.key, header...)
	}
	if links := owner.links(); len(links) > 0 {
		t.Errorf("another site made %v", links)
	}
}

func TestAFailedSignInDoesNotGiveTheKeyBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	form := visitor{site: s}.fill("/sign-in", "sign-in", "key="+s.admin.key)
	s.takeLogDown()
	lacks(t, form.send(http.StatusServiceUnavailable).text, s.admin.key)
}

func TestACookieThatWasSignedOutHoldsUpNoTakedown(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	reviewer := s.account("Reviewer", "reviewer")
	v := s.signIn(reviewer.key)
	v.post(http.StatusSeeOther, "/sign-out", "form=sign-out")

	var stalled sync.WaitGroup
	t.Cleanup(stalled.Wait)
	const takedownShare = 16
	for range takedownShare {
		body, sender := io.Pipe()
		t.Cleanup(func() { _ = sender.Close() })
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, requestHost+"/console/rules", body)
		request.Header = http.Header{"Cookie": {v.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
		stalled.Go(func() {
			s.handler.ServeHTTP(httptest.NewRecorder(), request)
			_ = body.Close()
		})
		// The write ends when the console reads it, which it does only with a turn.
		if _, err := io.WriteString(sender, "form="); err != nil {
			t.Fatal(err)
		}
	}
	reviewer.ok("POST /links/menu/block", object{"reason": "Phishing"})
}
