package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

func TestALinkIsBlockedUnblockedAndExpiresAndItsHistoryTellsAll(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop, desk := d.account("Shop", "owner"), d.account("Desk", "reviewer")
		began := time.Now().Truncate(time.Microsecond)
		shop.create(object{"url": lunch, "alias": "menu", "reason": "for the flyer"})
		d.visit("/menu", http.StatusFound, lunch)

		block := object{"reason": "<b>phishing</b>", "note": "tip from a bank", "ground": "law"}
		desk.ok("POST /links/menu/block", block)
		for _, path := range []string{"/menu", "/menu+"} {
			blocked := d.visitChanged(path, http.StatusUnavailableForLegalReasons, "")
			shown := blocked.text + blocked.Header.Get("Link")
			contains(t, shown, "&lt;b&gt;phishing", "the law", "How to appeal", `rel="blocked-by"`)
			lacks(t, blocked.text, "example.org", "tip from a bank")
		}
		shop.expect(http.StatusConflict, "PATCH /links/menu", object{"url": dinner})
		desk.ok("POST /links/menu/unblock", object{"reason": "a false alarm"})
		d.visitChanged("/menu", http.StatusFound, lunch)

		expiry := shop.expireSoon("menu")
		testlog.Eventually(t, "the expiry is recorded", func() bool { return len(shop.history("menu")) == 5 })
		d.visit("/menu", http.StatusGone, "")

		history, previous := shop.history("menu"), began
		var story []string
		for _, e := range history {
			line := fmt.Sprintf("%s by %s %s%s: %s", e.Type, e.Actor.Kind, e.Actor.Name, e.Data.Note, e.Data.Reason)
			story = append(story, line)
			if e.At.Before(previous) || e.At.After(time.Now()) || (e.Actor.KeyID == "") != (e.Actor.Kind == "job") {
				t.Errorf("%+v follows an event at %v", e, previous)
			}
			previous = e.At
		}
		const want = "LinkCreated by account Shop: for the flyer | LinkBlocked by account Desk: <b>phishing</b> | " +
			"LinkUnblocked by account Desk: a false alarm | LinkExpiryChanged by account Shop:  | LinkExpired by job : "
		got := strings.Join(story, " | ")
		if got != want || history[0].Data.URL != lunch || history[1].Actor.ID != desk.id {
			t.Errorf("the owner's history is %s", got)
		}
		if note := desk.history("menu")[1].Data.Note; note != "tip from a bank" {
			t.Errorf("the reviewer reads the note as %q", note)
		}

		at := func(when time.Time) string {
			return "GET /links/menu?at=" + url.QueryEscape(when.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano))
		}
		for when, status := range map[time.Time]string{
			history[1].At.Add(-time.Microsecond): "active",
			history[1].At:                        "blocked",
			history[2].At:                        "active",
			expiry:                               "expired",
		} {
			if got := shop.ok(at(when), nil).Status; got != status {
				t.Errorf("at %v it was %s, want %s", when, got, status)
			}
		}
		shop.expect(http.StatusNotFound, at(began.Add(-time.Second)), nil)

		first := as[page[event]](shop.expect(http.StatusOK, "GET /links/menu/history?limit=3", nil))
		nextPage := "GET /links/menu/history?limit=2&cursor=" + first.NextCursor
		rest := as[page[event]](shop.expect(http.StatusOK, nextPage, nil))
		if typesOf(append(first.Items, rest.Items...)) != typesOf(history) || rest.NextCursor != "" {
			t.Errorf("in pages, the history is %+v and %+v", first, rest)
		}
	})
}

func TestALinkThatExpiresWhileBlockedIsGoneOnceEveryBlockIsLifted(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		expiry := d.admin.expireSoon("menu")
		for _, reason := range []string{"spam", "spam", "fraud"} {
			d.admin.ok("POST /links/menu/block", object{"reason": reason})
		}
		time.Sleep(time.Until(expiry))
		blocks := d.admin.ok("GET /links/menu", nil).Blocks
		if len(blocks) != 2 {
			t.Fatalf("the blocks are %+v", blocks)
		}
		left := d.admin.ok("POST /links/menu/unblock", object{"reason": "not spam", "blockId": blocks[0].ID})
		if len(left.Blocks) != 1 {
			t.Errorf("lifting one block left %+v", left.Blocks)
		}
		d.visitChanged("/menu", http.StatusUnavailableForLegalReasons, "")
		d.admin.ok("POST /links/menu/unblock", object{"reason": "not fraud"})
		d.visitChanged("/menu", http.StatusGone, "")
	})
}

func TestAnOwnerDisablesDeletesRestoresAndPurges(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		create := func() answer {
			body := object{"url": lunch, "alias": "menu", "title": "<i>Lunch"}
			return shop.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", `"k"`)
		}
		created := as[link](create())
		preview := d.visit("/menu+", http.StatusOK, "").text
		contains(t, preview, lunch)
		lacks(t, preview, "Lunch")
		for _, step := range []struct {
			route, status string
			revision      int
		}{
			{"POST /links/menu/disable", "disabled", 1},
			{"POST /links/menu/disable", "disabled", 1},
			{"DELETE /links/menu?reason=old", "deleted", 2},
			{"POST /links/menu/restore", "disabled", 3},
			{"POST /links/menu/enable", "active", 4},
			{"POST /links/menu/purge", "purged", 5},
		} {
			if got := shop.ok(step.route, nil); got.Status != step.status || got.Revision != step.revision {
				t.Errorf("%s gave %s at revision %d", step.route, got.Status, got.Revision)
			}
			if step.status == "active" {
				d.visitChanged("/menu", http.StatusFound, lunch)
			} else {
				preview := d.visitChanged("/menu+", http.StatusGone, "")
				lacks(t, preview.text+d.visit("/menu", http.StatusGone, "").text, "example.org")
			}
		}
		shop.expect(http.StatusConflict, "POST /links/menu/restore", nil)
		shop.expect(http.StatusConflict, "POST /links", object{"url": dinner, "alias": "menu"})

		then := "GET /links/menu?at=" + created.CreatedAt.Format(time.RFC3339Nano)
		for _, reader := range []client{shop, d.account("Desk", "reviewer")} {
			for _, route := range []string{"GET /links/menu", then, "GET /links/menu/history"} {
				lacks(t, reader.expect(http.StatusOK, route, nil).text, "example.org")
			}
			lacks(t, reader.current("/links").text+create().text, "example.org")
		}
		if history := d.account("Audit", "auditor").
			history("menu"); history[0].Data.URL != lunch ||
			history[2].Data.Reason != "old" {
			t.Errorf("an auditor's history is %+v", history)
		}
	})
}

func TestTheWorkerPurgesWhatHasOutlivedItsRetention(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		for _, alias := range []string{"held", "deleted", "expired", "kept"} {
			d.admin.create(object{"url": lunch, "alias": alias})
		}
		d.admin.ok("POST /links/held/block", object{"reason": "under review"})
		d.admin.ok("DELETE /links/held", nil)
		d.admin.ok("DELETE /links/deleted", nil)
		d.admin.expireSoon("expired")
		testlog.Eventually(t, "two links are purged", func() bool { return len(d.admin.links("status=purged")) >= 2 })
		for alias, want := range map[string]string{
			"held": "LinkCreated LinkBlocked LinkDeleted", "deleted": "LinkCreated LinkDeleted LinkPurged",
			"expired": "LinkCreated LinkExpiryChanged LinkExpired LinkPurged", "kept": "LinkCreated",
		} {
			if got := typesOf(d.admin.history(alias)); got != want {
				t.Errorf("%s: %s", alias, got)
			}
		}
	}, "LINKLEDGER_PURGE_DELETED_AFTER=1s", "LINKLEDGER_PURGE_EXPIRED_AFTER=1s")
}

func TestAPermanentLinkIsCachedNoLongerThanTheBudgetOrItsExpiry(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		for limit, expiry := range map[int]any{3600: nil, 600: time.Now().Add(10 * time.Minute)} {
			code := d.admin.create(object{"url": lunch, "permanent": true, "expiresAt": expiry}).Code
			caching := d.visit("/"+code, http.StatusMovedPermanently, lunch).Header.Get("Cache-Control")
			var maxAge int
			_, err := fmt.Sscanf(caching, "private, must-revalidate, max-age=%d", &maxAge)
			if err != nil || maxAge > limit || maxAge < limit/2 {
				t.Errorf("Cache-Control is %q, with %d seconds left", caching, limit)
			}
			d.admin.expect(http.StatusConflict, "PATCH /links/"+code, object{"url": dinner})
		}
	}, "LINKLEDGER_TAKEDOWN_BUDGET=1h")
}
