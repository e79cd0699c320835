package api_test

import (
	"net/http"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

func TestKeysAreAddedAndRevokedAndRolesChange(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop := s.account("Shop", domain.RoleOwner)
	shop.create(object{"url": lunch})
	keys := "/accounts/" + shop.id + "/keys"
	added := as[wire.AddedKey](s.admin.expect(http.StatusCreated, "POST "+keys, object{"label": "till"}))
	till := client{service: s, key: string(added.Key)}
	if len(till.links()) != 1 {
		t.Error("a second key does not see the account's link")
	}
	s.admin.expect(http.StatusOK, "DELETE "+keys+"/"+string(added.ID), nil)
	till.expect(http.StatusUnauthorized, "GET /links", nil)
	client{service: s, key: shop.key + "x"}.expect(http.StatusUnauthorized, "GET /links", nil)

	s.admin.expect(http.StatusOK, "PATCH /accounts/"+shop.id, object{"roles": []string{"analyst"}})
	shop.expect(http.StatusForbidden, "POST /links", object{"url": lunch})
	shop.expect(http.StatusOK, "GET /accounts/me", nil).contains(`"roles":["analyst"]`, `"label":"till"`)
	list := s.admin.expect(http.StatusOK, "GET /accounts", nil)
	list.contains("analyst")
	if strings.Contains(list.text, shop.key) || strings.Contains(list.text, till.key) {
		t.Errorf("the list of accounts shows a key: %s", list.text)
	}
}
