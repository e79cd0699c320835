package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

func (c client) expectBulkEdit(body object, statuses ...int) []wire.BulkResult {
	c.t.Helper()
	got := c.expect(http.StatusOK, "PATCH /bulk/links", body)
	results := as[wire.Results[wire.BulkResult]](got).Results
	if !slices.Equal(wire.Map(results, func(result wire.BulkResult) int { return result.Status }), statuses) {
		c.t.Fatalf("%v gave %s, want the statuses %v", body, got.text, statuses)
	}
	return results
}

func TestABulkEditChangesEachLinkWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive := s.account("Olive", domain.RoleOwner)
	var full []string
	for i := range 32 {
		full = append(full, fmt.Sprint("tag", i))
	}
	olive.create(object{"url": lunch, "alias": "menu", "tags": []string{"old", "kept"}})
	olive.create(object{"url": lunch, "alias": "full", "tags": full})
	olive.create(object{"url": lunch, "alias": "blocked"})
	s.admin.create(object{"url": lunch, "alias": "theirs"})
	s.admin.expect(http.StatusOK, "POST /links/blocked/block", object{"reason": "Spam"})

	edit := object{
		"codes":   []string{"menu", "full", "blocked", "theirs", "a b", "menu"},
		"addTags": []string{"new", "kept"}, "removeTags": []string{"old"},
		"expiresAt": "2999-01-01T00:00:00Z", "disabled": true,
	}
	before := s.events()
	for range 2 {
		menu := olive.expectBulkEdit(edit, 200, 422, 409, 404, 404, 200)[0].Link
		if !slices.Equal(menu.Tags, []domain.Tag{"kept", "new"}) || !menu.Disabled || menu.ExpiresAt == nil {
			t.Errorf("the link is %+v", menu)
		}
		if added := s.events() - before; added != 3 {
			t.Errorf("%d events were recorded, want the 3 of one link", added)
		}
	}
	olive.expectBulkEdit(object{"codes": []string{"blocked"}, "disabled": true}, 200)
	menu := olive.expectBulkEdit(object{"codes": []string{"menu"}, "expiresAt": nil, "disabled": false}, 200)[0].Link
	if menu.ExpiresAt != nil || menu.Status != domain.StatusActive {
		t.Errorf("the link is %+v", menu)
	}
}

func TestABulkEditThatIsWrongForEveryLinkIsRefusedWhole(t *testing.T) {
	t.Parallel()
	s := newService(t)
	codes := []string{"menu"}
	for complaint, body := range map[string]object{
		"nothing to change":  {"codes": codes},
		"codes must hold":    {"disabled": true},
		"1 to 1000":          {"codes": slices.Repeat(codes, 1001), "disabled": true},
		"addTags must not":   {"codes": codes, "addTags": []string{""}},
		"also to be added":   {"codes": codes, "addTags": codes, "removeTags": codes},
		"in the past":        {"codes": codes, "expiresAt": "2000-01-01T00:00:00Z"},
		"expiresAt must be ": {"codes": codes, "expiresAt": ""},
	} {
		s.admin.expect(http.StatusUnprocessableEntity, "PATCH /bulk/links", body).contains(complaint)
	}
	off := object{"codes": codes, "disabled": true}
	s.admin.expect(http.StatusBadRequest, "PATCH /bulk/links", off, "If-Match", `"0"`).contains("no If-Match")
}
