package api_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/wire"
)

func TestATeamsLinkOutlastsItsMakerAndNamesWhoChangedIt(t *testing.T) {
	s := newService(t)
	ada, ben := s.account("Ada", domain.RoleOwner), s.account("Ben", domain.RoleOwner)
	team := ada.newTeam("Sales")
	ada.setMember(team, ben, "editor")
	body := object{"url": lunch, "alias": "menu", "owner": team}
	ben.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", "once")
	ada.expect(http.StatusOK, "PATCH /teams/"+team, object{"name": "Growth"})
	ben.expect(http.StatusOK, "GET /links?owner=growth", nil).contains("menu")
	ben.expect(http.StatusOK, "GET /links", nil).lacks("menu")

	ada.expect(http.StatusOK, "DELETE /teams/"+team+"/members/"+ben.id, nil)
	ada.expect(http.StatusOK, "PATCH /links/menu", object{"url": dinner})
	ada.expect(http.StatusOK, "GET /links/menu/history", nil).contains(`"name":"Ben"`, `"name":"Ada"`)
	ben.expect(http.StatusNotFound, "GET /links/menu", nil)
	ben.expect(http.StatusNotFound, "POST /links", body, "Idempotency-Key", "once")
	ben.expect(http.StatusOK, "GET /links?owner="+team, nil).lacks("menu")
	ada.setMember(team, ben, "viewer")
	ada.expect(http.StatusConflict, "DELETE /teams/"+team+"/members/me", nil).contains("last-manager")
	ada.expect(http.StatusConflict, "PUT /teams/"+team+"/members/me", object{"role": "viewer"})
	ada.expect(http.StatusOK, "DELETE /teams/"+ada.newTeam("A mistake")+"/members/me", nil)
}

func TestNobodyJudgesALinkThatTheyOwnedMadeOrChanged(t *testing.T) {
	s := newService(t)
	boss := s.account("Boss", domain.RoleOwner)
	team := boss.newTeam("Sales")
	judge := func(name string) client {
		member := s.account(name, domain.RoleOwner, domain.RoleReviewer)
		boss.setMember(team, member, "editor")
		return member
	}
	giver, maker, editor, bystander := judge("Giver"), judge("Maker"), judge("Editor"), judge("Bystander")
	giver.create(object{"url": lunch, "alias": "given"})
	for range 2 {
		giver.expect(http.StatusOK, "POST /links/given/transfer", object{"to": team})
	}
	maker.create(object{"url": lunch, "alias": "made", "owner": team})
	boss.create(object{"url": lunch, "alias": "edited", "owner": team})
	editor.expect(http.StatusOK, "PATCH /links/edited", object{"url": dinner})

	for code, barred := range map[string]client{"given": giver, "made": maker, "edited": editor} {
		barred.expect(http.StatusOK, "DELETE /teams/"+team+"/members/me", nil)
		path := " /links/" + code
		s.admin.expect(http.StatusOK, "POST"+path+"/block", object{"reason": "Spam", "note": "Seen before"})
		report := s.admin.idOf("POST /reports", object{"link": code, "reason": "A reporter's words"})
		appeal := boss.idOf("POST"+path+"/appeals", object{"statement": "It is a menu"})
		for _, read := range []string{
			path, path + "/history", path + "/reports", " /appeals/" + appeal, " /reports/" + report,
		} {
			barred.call("GET"+read, nil).lacks("Seen before", "A reporter's words")
		}
		barred.expect(http.StatusForbidden, "POST"+path+"/unblock", object{"reason": "Fine"})
		outcomes := map[string]string{"/appeals/" + appeal: "upheld", "/reports/" + report: "dismissed"}
		for route, outcome := range outcomes {
			got := barred.call("POST "+route+"/decision", object{"outcome": outcome, "reason": "Fine"})
			if !isTurnedAway(got) {
				t.Errorf("%s answered %d to someone who had a hand in %s", route, got.StatusCode, code)
			}
		}
		boss.expect(http.StatusConflict, "POST"+path+"/transfer", object{"to": boss.newTeam("Elsewhere")})
		bystander.expect(http.StatusOK, "GET"+path+"/history", nil).contains("Seen before")
		bystander.expect(http.StatusOK, "POST /appeals/"+appeal+"/decision", object{"outcome": "upheld"})
	}
}

func TestATeamIsNoWayOutOfASweepOrASuspension(t *testing.T) {
	s := newService(t)
	spammer, friend := s.account("Spammer", domain.RoleOwner), s.account("Friend", domain.RoleOwner)
	team := spammer.newTeam("Shell")
	spammer.setMember(team, friend, "manager")
	for alias, owner := range map[string]string{"given": "", "kept": "", "made": team} {
		spammer.create(object{"url": lunch, "alias": alias, "owner": owner})
	}
	spammer.expect(http.StatusOK, "POST /links/given/transfer", object{"to": team})
	friend.create(object{"url": lunch, "alias": "other", "owner": team})
	friend.create(object{"url": lunch, "alias": "turned", "owner": team})
	spammer.expect(http.StatusOK, "PATCH /links/turned", object{"url": dinner})
	spammer.expect(http.StatusOK, "PATCH /links/other", object{"title": "Only a title"})
	spammer.expect(http.StatusForbidden, "POST /links/kept/transfer", object{"to": friend.id})
	spammer.expect(http.StatusForbidden, "POST /links/kept/transfer", object{"to": friend.newTeam("Not theirs")})

	s.admin.expect(http.StatusOK, "POST /accounts/"+spammer.id+"/suspend", object{"reason": "Spam"})
	for route, body := range map[string]object{
		"POST /links/kept/transfer": {"to": team},
		"PATCH /links/made":         {"url": dinner},
		"POST /teams":               {"name": "Another"},
		"DELETE /teams/" + team + "/members/" + friend.id: nil,
		"POST /accounts/me/keys":                          nil,
	} {
		spammer.expect(http.StatusForbidden, route, body).contains("account-suspended")
	}
	sweep := s.admin.idOf("POST /sweeps", object{"account": spammer.id, "reason": "Spam"})
	s.core.SettleSweep(domain.SweepID(sweep), "given", "kept", "made", "other", "turned")
	blocked := s.admin.expect(http.StatusOK, "GET /links?status=blocked", nil)
	blocked.contains("/given", "/kept", "/made", "/turned")
	blocked.lacks("/other")
	friend.expect(http.StatusOK, "GET /notices?owner=shell", nil).contains("given", "made")
}

func TestDeactivatingEndsAccessAndHandsOverLinksWithTheirClicks(t *testing.T) {
	s := newService(t)
	leaver, heir := s.account("Leaver", domain.RoleOwner), s.account("Heir", domain.RoleOwner)
	leaver.create(object{"url": lunch, "alias": "menu"})
	leaver.create(object{"url": lunch, "alias": "spam"})
	s.admin.expect(http.StatusOK, "POST /links/spam/block", object{"reason": "Spam"})
	click := clicks.Click{ID: uuid.New(), Code: "menu", Owner: domain.OwnerID(leaver.id), Time: time.Now()}
	if _, err := s.core.Clicks.Add(t.Context(), []clicks.Click{click}); err != nil {
		t.Fatal(err)
	}
	before := url.QueryEscape(time.Now().UTC().Format(time.RFC3339Nano))
	path := "POST /accounts/" + leaver.id
	s.admin.expect(http.StatusUnprocessableEntity, path+"/deactivate", object{"reason": "Left", "to": "nobody"})
	leaver.expect(http.StatusOK, "GET /links", nil)

	left := as[wire.Account](s.admin.expect(http.StatusOK, path+"/deactivate", object{"reason": "Left", "to": heir.id}))
	if !left.Deactivated || left.Transfer == nil || left.Transfer.FinishedAt == nil || len(heir.links()) != 2 {
		t.Errorf("the account is %+v, and the heir has %d links", left, len(heir.links()))
	}
	leaver.expect(http.StatusUnauthorized, "GET /links", nil)
	heir.expect(http.StatusOK, "GET /links/menu/history", nil).lacks("Left")
	heir.expect(http.StatusOK, "GET /stats", nil).contains(`"clicks":1,"botClicks"`)
	s.admin.expect(http.StatusOK, "GET /stats?owner=Leaver", nil).contains(`"clicks":0,"botClicks"`)
	s.admin.expect(http.StatusOK, "GET /links?owner=Leaver&at="+before, nil).contains("/menu")
	s.admin.expect(http.StatusOK, "GET /links?owner=Heir&at="+before, nil).lacks("/menu")
	s.admin.expect(http.StatusUnprocessableEntity, "POST /links/menu/transfer", object{"to": leaver.id})
	s.admin.expect(http.StatusConflict, path+"/keys", nil)
	s.admin.expect(http.StatusOK, path+"/reactivate", nil)
	leaver.expect(http.StatusUnauthorized, "GET /links", nil)
	s.admin.expect(http.StatusConflict, "POST /accounts/admin/deactivate", object{"reason": "No"})
}

func TestAKeyNeverMakesOrEndsAWiderOne(t *testing.T) {
	s := newService(t)
	ada := s.account("Ada", domain.RoleOwner)
	read, soon := []string{"links:read"}, time.Now().Add(time.Hour)
	reader := ada.newKey(object{"scopes": read, "expiresAt": soon})
	for _, wider := range []object{
		{},
		{"scopes": read},
		{"expiresAt": soon},
		{"scopes": read, "expiresAt": soon.Add(time.Second)},
		{"scopes": []string{"links:read", "links:write"}, "expiresAt": soon},
	} {
		reader.expect(http.StatusForbidden, "POST /accounts/me/keys", wider).contains("key-too-wide")
	}
	reader.newKey(object{"scopes": read, "expiresAt": soon}).expect(http.StatusOK, "GET /links", nil)
	keys := as[wire.Account](ada.expect(http.StatusOK, "GET /accounts/me", nil)).Keys
	if len(keys) != 3 || keys[2].MadeBy.KeyID != keys[1].ID {
		t.Fatalf("the keys are %+v", keys)
	}
	reader.expect(http.StatusForbidden, "DELETE /accounts/me/keys/"+string(keys[0].ID), nil)
	lent := ada.newKey(object{"expiresAt": soon})
	lent.expect(http.StatusForbidden, "DELETE /accounts/me/keys/"+string(keys[0].ID), nil)
	ada.expect(http.StatusOK, "DELETE /accounts/me/keys/"+string(keys[1].ID), nil)
	reader.expect(http.StatusUnauthorized, "GET /links", nil)

	limited := s.admin.newKey(object{"scopes": []string{"admin"}})
	made := limited.expect(http.StatusCreated, "POST /accounts", object{"name": "Puppet", "roles": []string{"admin"}})
	client{service: s, key: string(as[wire.Account](made).Key)}.expect(http.StatusForbidden, "GET /audit/log", nil)
}
