package domain

import (
	"errors"
	"slices"
	"testing"
)

func TestAccountRules(t *testing.T) {
	shop := Profile{Name: "Shop", Roles: []Role{RoleOwner}, Tier: DefaultTier}
	promoted := Profile{Name: "Shop", Roles: []Role{RoleOwner, RoleReviewer}, Tier: DefaultTier}
	opened, key := AccountCreated{AccountID: "shop", Profile: shop}, KeyAdded{KeyID: "k1", Hash: "h"}
	change := func(to Profile) func(Account) ([]Event, error) {
		return func(a Account) ([]Event, error) { return a.Change(to, "") }
	}
	add := func(a Account) ([]Event, error) { return a.AddKey(admin, LimitedKeyAdded{KeyAdded: key}, noon) }
	revoke := func(a Account) ([]Event, error) { return a.RevokeKey(admin, "k1", "") }
	runSpecs(t, map[string]spec[Account]{
		"change roles": {
			given: []Event{opened},
			when:  change(promoted),
			then:  []Event{AccountChanged{Profile: promoted}},
		},
		"change nothing": {given: []Event{opened}, when: change(shop)},
		"demote the admin account": {
			given:   []Event{AccountCreated{AccountID: AdminAccount}},
			when:    change(shop),
			refused: ErrAdminRole,
		},
		"add a key":               {given: []Event{opened}, when: add, then: []Event{key}},
		"a revoked key stays so":  {given: []Event{opened, key, KeyRevoked{KeyID: "k1"}}, when: add},
		"add a key to no account": {when: add, refused: ErrAccountNotFound},
		"revoke": {
			given: []Event{opened, key},
			when:  revoke,
			then:  []Event{KeyRevoked{KeyID: "k1"}},
		},
		"revoke twice":              {given: []Event{opened, key, KeyRevoked{KeyID: "k1"}}, when: revoke},
		"revoke a key never issued": {given: []Event{opened}, when: revoke, refused: ErrKeyNotFound},
	})
	if _, usable := given[Account](opened, key, KeyRevoked{KeyID: "k1"}).Key("k1"); usable {
		t.Error("a revoked key is usable")
	}
}

func TestAKeyNamesItsAccount(t *testing.T) {
	if account, id, ok := NewAPIKey("shop", "k1", "secret").Claims(); !ok || account != "shop" || id != "k1" {
		t.Errorf("Claims = %q, %q, %v", account, id, ok)
	}
	for _, key := range []APIKey{"", "ll_shop_k1", "xx_shop_k1_secret", "ll_$all_k1_secret", "ll__k1_secret"} {
		if _, _, ok := key.Claims(); ok {
			t.Errorf("%q was read as a key", key)
		}
	}
}

func TestParseRoles(t *testing.T) {
	roles, err := ParseRoles([]string{"reviewer", "owner", "reviewer"})
	if err != nil || !slices.Equal(roles, []Role{RoleOwner, RoleReviewer}) {
		t.Errorf("got %v, %v", roles, err)
	}
	for _, texts := range [][]string{nil, {"root"}, {"Owner"}} {
		if _, err := ParseRoles(texts); err == nil {
			t.Errorf("%q was accepted", texts)
		}
	}
}

func TestAReviewerWhoOwnsLinksHasNoMorePowerOverEither(t *testing.T) {
	both := Caller{Account: "both", Roles: []Role{RoleOwner, RoleReviewer}}
	others, own := given[Link](created), Link{Code: "own", Owner: both.Account.Owner()}
	if err := both.MayManage(others); !errors.Is(err, ErrNotOwner) {
		t.Errorf("managing another's link: %v", err)
	}
	if !both.SeesNotes(others) || both.SeesNotes(own) {
		t.Errorf("notes on another's link: %v; on their own: %v", both.SeesNotes(others), both.SeesNotes(own))
	}
}
