package api_test

import (
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/wire"
)

func (c client) click(code domain.Code, times int) {
	c.t.Helper()
	for range times {
		click := clicks.Click{ID: uuid.Must(uuid.NewV7()), Code: code, Owner: domain.OwnerID(c.id), Time: time.Now()}
		if _, err := c.core.Clicks.Add(c.t.Context(), []clicks.Click{click}); err != nil {
			c.t.Fatal(err)
		}
	}
}

func TestLinksSortByClicksWithFiltersAndPages(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, rita := s.account("Olive", domain.RoleOwner), s.account("Rita", domain.RoleOwner, domain.RoleReviewer)
	for _, alias := range []string{"top", "older", "newer", "none"} {
		olive.create(object{"url": lunch, "alias": alias, "tags": []string{alias[:1]}})
	}
	rita.create(object{"url": dinner, "alias": "hers"})
	olive.click("top", 3)
	olive.click("older", 1)
	olive.click("newer", 1)
	rita.click("hers", 2)

	olive.expectCodes("sort=clicks&tag=n", "newer none")
	olive.expectCodes("sort=clicks&q=https://short.example/older", "older")
	olive.expectCodes("sort=newest", "none newer older top")
	s.admin.expectCodes("sort=clicks", "top hers newer older none")
	first := as[wire.LinkList](olive.expect(http.StatusOK, "GET /links?sort=clicks&limit=2", nil))
	if got := wire.Map(first.Items, func(l wire.Link) int64 { return *l.Clicks }); !slices.Equal(got, []int64{3, 1}) {
		t.Errorf("the first page has the clicks %v", got)
	}
	olive.expectCodes("sort=clicks&limit=2&cursor="+*first.NextCursor, "older none")
	olive.expect(http.StatusUnprocessableEntity, "GET /links?cursor="+*first.NextCursor, nil)
	olive.expect(http.StatusUnprocessableEntity, "GET /links?sort=clicks&cursor=x", nil)
	olive.expect(http.StatusUnprocessableEntity, "GET /links?sort=title", nil)

	// The order would tell a reviewer, or a key with no scope for statistics, what they may not read.
	rita.expectCodes("sort=clicks&owner=me", "hers")
	rita.expect(http.StatusForbidden, "GET /links?sort=clicks", nil)
	rita.expect(http.StatusForbidden, "GET /links?sort=clicks&owner=Olive", nil)
	olive.newKey(object{"scopes": []string{"links:read"}}).expect(http.StatusForbidden, "GET /links?sort=clicks", nil)

	if store, closes := s.core.Clicks.(io.Closer); !closes || store.Close() != nil {
		t.Fatal("the click store cannot be closed")
	}
	olive.expect(http.StatusServiceUnavailable, "GET /links?sort=clicks", nil).contains("clicks-unavailable")
}

func TestTagsAreCountedForWhoeverMayListTheirLinks(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	olive.create(object{"url": lunch, "tags": []string{"food", "print"}})
	olive.create(object{"url": lunch, "tags": []string{"food"}})
	sam.create(object{"url": lunch, "tags": []string{"food", "his"}})

	olive.expect(http.StatusOK, "GET /tags", nil).contains(`[{"tag":"food","count":2},{"tag":"print","count":1}]`)
	olive.expect(http.StatusOK, "GET /tags?owner="+sam.id, nil).contains(`"items":[]`)
	s.admin.expect(http.StatusOK, "GET /tags?limit=1", nil).contains(`[{"tag":"food","count":3}]`)
	olive.expect(http.StatusUnprocessableEntity, "GET /tags?cursor=AA", nil)
}
