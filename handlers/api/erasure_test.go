package api_test

import (
	"maps"
	"net/http"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

func (c client) previewErasure(path string) wire.ErasurePreview {
	c.t.Helper()
	got := c.expect(http.StatusOK, "GET "+path, nil)
	if policy := got.Header.Get("Cache-Control"); policy != "no-store" {
		c.t.Errorf("a preview may be cached: %q", policy)
	}
	return as[wire.ErasurePreview](got)
}

func TestAnErasureTakesOnlyWhatItsPreviewShowed(t *testing.T) {
	t.Parallel()
	s := newService(t)
	created := s.admin.create(object{"url": lunch, "alias": "menu", "title": "Private title"})
	s.admin.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})
	past := s.admin.previewErasure("/links/menu/erasure?keepCurrent=true")
	if !past.KeepsCurrent || past.Purges || len(past.Values) != 1 || past.Values[0].Text != lunch ||
		len(past.Remains) == 0 || past.Refusal != nil {
		t.Errorf("the preview is %+v", past)
	}
	erase := func(status int, keepCurrent bool, preview domain.PreviewID) answer {
		t.Helper()
		body := object{"reason": "Asked for", "keepCurrent": keepCurrent, "preview": preview}
		return s.admin.expect(status, "POST /links/menu/erase", body)
	}
	erase(http.StatusConflict, false, past.Preview).contains("erasure-changed")
	erase(http.StatusUnprocessableEntity, false, "").contains("must not be empty")
	s.admin.expect(http.StatusUnprocessableEntity, "GET /links/menu/erasure?keepCurrent=", nil)
	s.admin.expect(http.StatusPreconditionFailed, "POST /links/menu/erase", object{"reason": "x"}, "If-Match", `"0"`)

	kept := as[wire.Link](erase(http.StatusOK, true, past.Preview))
	if kept.ErasedAt == nil || kept.Erased || *kept.URL != dinner || kept.Title != "Private title" {
		t.Errorf("the link is %+v", kept)
	}
	then := s.admin.expect(http.StatusOK, "GET /links/menu?at="+created.CreatedAt.Format(time.RFC3339Nano), nil)
	then.contains(`"url":null`, `"erased":true`)
	// Auditors can still read what was kept, so a purge must not pass for an erasure.
	s.admin.expect(http.StatusOK, "POST /links/menu/purge", nil).lacks(`"erased":true`)

	whole := s.admin.previewErasure("/links/menu/erasure?keepCurrent=true")
	if whole.KeepsCurrent || whole.Purges || !maps.Equal(whole.Counts, map[string]int{"url": 1, "title": 1}) {
		t.Errorf("the preview of a purged link is %+v", whole)
	}
	erase(http.StatusOK, false, whole.Preview).contains(`"erased":true`)
	for _, path := range []string{"/links/menu/history", "/changes", "/audit/events?link=menu"} {
		got := s.admin.expect(http.StatusOK, "GET "+path, nil)
		got.contains(`"erased":["title","url"]`)
		got.lacks(lunch, dinner, "Private title")
	}
	s.admin.expect(http.StatusOK, "GET /links/menu/evidence", nil).contains(`"erasure":`)
	s.admin.expect(http.StatusConflict, "POST /links/menu/hold", object{"reason": "Late"}).contains("link-erased")
}

func TestAKeyThatCannotReadALinkIsNotShownItByAnErasure(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	s.admin.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})
	erase := object{"reason": "Asked for", "keepCurrent": true}

	narrow := s.admin.newKey(object{"scopes": []string{"admin"}})
	narrow.expect(http.StatusForbidden, "GET /links/menu/erasure", nil).contains("the scope audit")
	narrow.expect(http.StatusForbidden, "POST /links/menu/erase", erase).contains("the scope audit")

	wide := s.admin.newKey(object{"scopes": []string{"admin", "audit"}})
	wide.expect(http.StatusOK, "GET /links/menu/erasure", nil).contains(lunch)
	wide.expect(http.StatusOK, "POST /links/menu/erase", erase)
}

func TestARepeatedErasureTakesNothingThatCameAfterIt(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch + "/first", "alias": "menu"})
	s.admin.expect(http.StatusOK, "PATCH /links/menu", object{"url": lunch})
	preview := s.admin.previewErasure("/links/menu/erasure?keepCurrent=true").Preview
	erase := object{"reason": "Asked for", "keepCurrent": true, "preview": preview}
	s.admin.expect(http.StatusOK, "POST /links/menu/erase", erase, "Idempotency-Key", "k")
	s.admin.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})
	before := s.events()
	s.admin.expect(http.StatusOK, "POST /links/menu/erase", erase, "Idempotency-Key", "k")
	if added := s.events() - before; added != 0 {
		t.Errorf("the repeat recorded %d events", added)
	}
	s.admin.expect(http.StatusOK, "GET /links/menu/history", nil).contains(`"` + lunch + `"`)
}

func TestAPreviewGivesTheRefusalThatTheErasureGets(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop := s.account("Shop", domain.RoleOwner)
	shop.create(object{"url": lunch, "alias": "menu"})
	report := shop.idOf("POST /reports", object{"link": "menu", "reason": "Spam"})
	why := object{"reason": "Because"}
	expectRefused := func(cause string) {
		t.Helper()
		for _, path := range []string{"/links/menu", "/reports/" + report} {
			s.admin.expect(http.StatusConflict, "POST "+path+"/erase", why).contains(cause)
			refusal := s.admin.previewErasure(path + "/erasure").Refusal
			if refusal == nil || refusal.Type != wire.ProblemTypePrefix+cause || refusal.Status != http.StatusConflict {
				t.Errorf("the preview of %s has the refusal %+v, want %s", path, refusal, cause)
			}
		}
	}
	s.admin.expect(http.StatusOK, "POST /accounts/"+shop.id+"/hold", why)
	expectRefused("link-held")
	s.admin.expect(http.StatusOK, "POST /accounts/"+shop.id+"/release", why)
	s.admin.expect(http.StatusOK, "POST /links/menu/block", why)
	shop.idOf("POST /links/menu/appeals", object{"statement": "It is a menu"})
	expectRefused("appeal-open")
}

func TestErasingAReportLeavesTheOthersOnItsLink(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	id := s.admin.idOf("POST /reports", object{"link": "menu", "reason": "My own words", "contact": "me@example.org"})
	s.admin.idOf("POST /reports", object{"link": "menu", "reason": "Other words"})
	path := "/reports/" + id
	preview := s.admin.previewErasure(path + "/erasure")
	if string(preview.Report) != id || preview.Contacts != 1 || len(preview.Values) != 1 ||
		preview.Values[0].Text != "My own words" {
		t.Errorf("the preview is %+v", preview)
	}
	why := object{"reason": "Asked for"}
	s.admin.expect(http.StatusNotFound, "POST /reports/"+id[:len(id)-4]+"0000/erase", why)
	s.admin.expect(http.StatusUnprocessableEntity, "POST "+path+"/erase", nil).contains("required")
	erased := s.admin.expect(http.StatusOK, "POST "+path+"/erase", why, "Idempotency-Key", "k")
	erased.contains(`"erased":true`, `"status":"open"`)
	before := s.events()
	for _, again := range []answer{
		s.admin.expect(http.StatusOK, "GET "+path, nil),
		s.admin.expect(http.StatusOK, "POST "+path+"/erase", why, "Idempotency-Key", "k"),
	} {
		if again.text != erased.text || s.events() != before {
			t.Errorf("the erasure gave %s, and later it was %s", erased.text, again.text)
		}
	}
	listed := s.admin.expect(http.StatusOK, "GET /links/menu/reports", nil)
	listed.lacks("My own words", "me@example.org")
	reports := as[wire.List[wire.Report]](listed).Items
	if len(reports) != 2 || reports[0].Erased == reports[1].Erased {
		t.Errorf("the reports are %+v", reports)
	}
}
