package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/wire"
)

func TestReuseExistingStaysWithinOneOwner(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop := s.account("Shop", domain.RoleOwner)
	reuse := object{"url": lunch, "reuseExisting": true}
	first := shop.create(reuse)
	again := as[wire.Link](shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"))
	if again.Code != first.Code {
		t.Errorf("reused %s, want %s", again.Code, first.Code)
	}
	s.account("Rival", domain.RoleOwner).create(reuse)
	shop.expect(http.StatusOK, "POST /links/"+string(first.Code)+"/disable", nil)
	shop.create(reuse)
	retried := as[wire.Link](shop.expect(http.StatusOK, "POST /links", reuse, "Idempotency-Key", "k"))
	if retried.Code != first.Code {
		t.Errorf("a retry gave %s, want %s", retried.Code, first.Code)
	}
}

func TestBulkCreatesAnswerEachItemInOrderAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	admin := newService(t).admin
	items := []any{
		object{"url": lunch, "alias": "menu"},
		object{"url": dinner, "alias": "menu"},
		object{"url": "nowhere"},
		object{"uri": lunch},
		7,
		object{"url": dinner, "idempotencyKey": "own"},
	}
	statuses := []int{201, 409, 422, 400, 400, 201}
	numbered := func(i int) string { return fmt.Sprint("https://example.net/", i) }
	for len(items) < 200 {
		items = append(items, object{"url": numbered(len(items))})
	}
	bulk := func() answer {
		return admin.expect(http.StatusOK, "POST /bulk/links", object{"links": items}, "Idempotency-Key", "batch")
	}
	first := bulk()
	results := as[wire.Results[wire.BulkResult]](first).Results
	if len(results) != len(items) {
		t.Fatalf("%d items gave %d results", len(items), len(results))
	}
	for i, result := range results {
		if i < len(statuses) && result.Status != statuses[i] {
			t.Errorf("item %d gave %+v, want %d", i, result, statuses[i])
		}
		if i >= len(statuses) && (result.Link == nil || string(*result.Link.URL) != numbered(i)) {
			t.Errorf("item %d gave %+v", i, result)
		}
	}
	if again := bulk(); again.text != first.text {
		t.Errorf("the repeat answered %.400s", again.text)
	}
	if count := len(admin.links()); count != 196 {
		t.Errorf("repeating left %d links", count)
	}

	// An item's key is its own, or else the request's and its index among all the items.
	for key, i := range map[string]int{"own": 5, "batch:6": 6} {
		body := object{"url": results[i].Link.URL}
		single := as[wire.Link](admin.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", key))
		if single.Code != results[i].Link.Code {
			t.Errorf("the key %s gave %s, then %s", key, results[i].Link.Code, single.Code)
		}
	}
	admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": lunch}, "Idempotency-Key", "own")
}

func TestAnImportedLinkThatCannotBeDecodedFailsAlone(t *testing.T) {
	t.Parallel()
	admin := newService(t).admin
	links := []object{
		{"url": lunch, "importedClicks": 1.5},
		{"url": lunch, "code": "kept", "blocks": []object{{"reason": "Spam"}}},
		{"url": lunch, "blocks": []object{{"why": "Spam"}}},
		{"url": lunch, "blocks": object{}},
	}
	answered := admin.expect(http.StatusOK, "POST /bulk/imports", object{"links": links})
	got := wire.Map(as[wire.Results[wire.ImportResult]](answered).Results, func(result wire.ImportResult) string {
		if result.Problem != nil {
			return fmt.Sprint(result.Status, " ", result.Problem.Detail)
		}
		return fmt.Sprint(result.Status, " ", result.ShortURL)
	})
	want := []string{
		"400 importedClicks must be a whole number",
		"201 " + core.BaseURL + "/kept",
		`400 unknown field "why"; the known ones are reason, ground, unverified`,
		"400 blocks must be an array of objects",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the results are %q, want %q", got, want)
	}
	admin.expect(http.StatusOK, "GET /links/kept", nil).contains(`"status":"blocked"`)
}
