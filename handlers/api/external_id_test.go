package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// codes gives those of one page of links, with spaces between.
func (c client) codes(query string) string {
	c.t.Helper()
	list := as[wire.LinkList](c.expect(http.StatusOK, "GET /links?"+query, nil))
	return strings.Join(wire.Map(list.Items, func(link wire.Link) string { return string(link.Code) }), " ")
}

func (c client) expectCodes(query, want string) {
	c.t.Helper()
	if got := c.codes(query); got != want {
		c.t.Errorf("?%s lists %q, want %q", query, got, want)
	}
}

func TestAnExternalIDFindsOnlyItsOwnersLinks(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	olive.create(object{"url": lunch, "alias": "hers", "externalId": "order-1", "tags": []string{"food"}})
	sam.expect(http.StatusOK, "POST /bulk/links",
		object{"links": []object{{"url": lunch, "alias": "his", "externalId": "order-1"}}})
	sam.expect(http.StatusOK, "POST /bulk/imports",
		object{"links": []object{{"url": lunch, "code": "old", "externalId": "order-0"}}})

	olive.expectCodes("externalId=order-1", "hers")
	olive.expectCodes("externalId=order-1&tag=food&q=lunch", "hers")
	olive.expectCodes("externalId=Order-1", "")
	olive.expectCodes("externalId=order-1&owner="+sam.id, "")
	sam.expectCodes("externalId=order-0", "old")
	s.admin.expectCodes("externalId=order-1", "")
	s.admin.expectCodes("externalId=order-1&owner=Sam", "his")
	for _, bad := range []string{"", "+", "%00", strings.Repeat("a", 256)} {
		olive.expect(http.StatusUnprocessableEntity, "GET /links?externalId="+bad, nil)
	}

	olive.expect(http.StatusOK, "PATCH /links/hers", object{"externalId": "order-2"})
	olive.expectCodes("externalId=order-1", "")
	olive.expectCodes("externalId=order-2", "hers")
	olive.expect(http.StatusOK, "PATCH /links/hers", object{"externalId": nil}).contains(`"externalId":null`)
}

func TestTheNextOwnerNeverSeesAnExternalID(t *testing.T) {
	t.Parallel()
	s := newService(t)
	olive, sam := s.account("Olive", domain.RoleOwner), s.account("Sam", domain.RoleOwner)
	made := olive.create(object{"url": lunch, "alias": "menu", "externalId": "her-key"})
	past := "GET /links/menu?at=" + url.QueryEscape(made.CreatedAt.Format(time.RFC3339Nano))
	reads := []string{past, "GET /links/menu/history", "GET /links/menu/evidence"}
	for _, read := range reads {
		olive.expect(http.StatusOK, read, nil).contains("her-key")
	}
	s.admin.expect(http.StatusOK, "POST /links/menu/transfer", object{"to": sam.id})
	sam.expectCodes("externalId=her-key", "")
	for _, read := range append(reads, "GET /links/menu", "GET /links", "GET /changes") {
		sam.expect(http.StatusOK, read, nil).lacks("her-key")
	}
	sam.expect(http.StatusOK, "PATCH /links/menu", object{"externalId": "his-key"})
	sam.expect(http.StatusOK, "GET /links/menu/history", nil).contains("his-key")
	s.admin.expect(http.StatusOK, "GET /links/menu/history", nil).contains("her-key", "his-key")
}

func TestALinkIsReusedOnlyIfItHasTheExternalID(t *testing.T) {
	t.Parallel()
	s := newService(t)
	plain := s.admin.create(object{"url": lunch})
	named := s.admin.create(object{"url": lunch, "externalId": "a"})
	s.admin.create(object{"url": lunch, "externalId": "b", "reuseExisting": true})
	for id, want := range map[string]domain.Code{"": plain.Code, "a": named.Code} {
		body := object{"url": lunch, "externalId": id, "reuseExisting": true}
		if got := as[wire.Link](s.admin.expect(http.StatusOK, "POST /links", body)); got.Code != want {
			t.Errorf("%q reused %s, want %s", id, got.Code, want)
		}
	}
}
