package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// at gives the same browser, talking to another process.
func (v visitor) at(p *process) visitor {
	v.root = p.url + "/console"
	return v
}

// keeping gives the same browser, with the session cookie that an answer set.
func (v visitor) keeping(got answer) visitor {
	for _, cookie := range got.Cookies() {
		if cookie.Name == "linkledger-session" {
			v.cookie = cookie.Name + "=" + cookie.Value
		}
	}
	return v
}

func TestSigningOutEndsEveryCopyOfTheCookieInEveryProcess(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		first, _ := d.signIn("/console", adminKey)
		otherBrowser, _ := d.signIn("/console", adminKey)
		// A browser's cookie is replaced when it changes its zone, and when it signs in again.
		second := first.keeping(first.post(http.StatusSeeOther, "/settings", "form=settings&zone=Europe/Oslo"))
		last := second.keeping(second.post(http.StatusSeeOther, "/sign-in", "form=sign-in&key="+adminKey))
		processes := []*process{d.api}
		if d.stack != nil {
			processes = append(processes, d.serve("--roles=api"))
		}
		for _, p := range processes {
			first.at(p).get(http.StatusOK, "/settings")
		}

		for range 2 {
			last.post(http.StatusSeeOther, "/sign-out", "")
		}
		for _, p := range processes {
			for _, copied := range []visitor{first, second, last} {
				copied.at(p).get(http.StatusSeeOther, "/settings")
				copied.at(p).post(http.StatusUnauthorized, "/accounts/admin", "form=key&action=add-key")
			}
			otherBrowser.at(p).get(http.StatusOK, "/settings")
		}
		ended := as[page[event]](d.admin.expect(http.StatusOK, "GET /audit/events?type=SessionEnded", nil)).Items
		if len(ended) != 1 || ended[0].Actor.ID != "admin" {
			t.Errorf("the log holds %+v", ended)
		}

		d.api.stop()
		d.startAPI()
		last = last.at(d.api)
		last.get(http.StatusSeeOther, "/settings")
		again := last.keeping(last.post(http.StatusSeeOther, "/sign-in", "form=sign-in&key="+adminKey))
		again.get(http.StatusOK, "/settings")
		last.get(http.StatusSeeOther, "/settings")
	})
}

func TestASessionNeedsOnlyTheLogAndAFailedSignOutSaysSo(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	desk := d.account("Desk", "reviewer")
	d.admin.create(object{"url": lunch, "alias": "menu"})
	dashboard := services.StartProxy(t, d.dashboard)
	d.api = d.serve("--roles=api", "--postgres", dashboard.URL)
	dashboard.Cut()

	v, _ := d.signIn("/console", desk.key)
	v.post(http.StatusSeeOther, "/links/menu", "form=block&action=block&reason=Phishing")
	d.visitChanged("/menu", http.StatusUnavailableForLegalReasons, "")

	bringBack := d.store.takeDown()
	failed := v.post(http.StatusServiceUnavailable, "/sign-out", "")
	bringBack()
	contains(t, failed.text, "You are not signed out yet", "/console/sign-out")
	if len(failed.Cookies()) > 0 {
		t.Errorf("the browser lost the cookie with which to try again: %v", failed.Cookies())
	}
	testlog.Eventually(t, "signing out works", func() bool {
		return v.send(http.MethodPost, "/sign-out", "").StatusCode == http.StatusSeeOther
	})
	v.get(http.StatusSeeOther, "/links/menu")
}

func TestARestoreBringsNoSessionBack(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	file := filepath.Join(t.TempDir(), "backup")
	d.run("backup", file)
	v.post(http.StatusSeeOther, "/sign-out", "")

	restored := newDeployment(t, nil)
	restored.run("restore", file)
	restored.startAPI()
	to := v.at(restored.api).get(http.StatusSeeOther, "/links").Header.Get("Location")
	if !strings.Contains(to, "sign-in") {
		t.Errorf("a cookie from before the restore leads to %q", to)
	}
}
