package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

// refuses checks a request's status, and the field that its problem names.
func (c client) refuses(status int, field, route string, body any) {
	c.t.Helper()
	if got := as[wire.Problem](c.expect(status, route, body)); got.Field != field {
		c.t.Errorf("%s %.200v names the field %q, want %q: %s", route, body, got.Field, field, got.Detail)
	}
}

func (s *service) addBolt(settings object) {
	s.t.Helper()
	settings["name"] = "bolt"
	settings["hosts"] = []string{"Bolt.Example.", "bölt.example"}
	s.admin.expect(http.StatusCreated, "POST /short-domains", settings)
}

func (c client) resolve(link string) domain.Code {
	c.t.Helper()
	return as[wire.Resolved](c.expect(http.StatusOK, "GET /resolve?link="+url.QueryEscape(link), nil)).Code
}

func TestShortDomainsKeepTheirLinksApart(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.addBolt(object{"wideAliases": true})
	owner := s.account("Olive", domain.RoleOwner)
	for _, c := range []struct{ shortDomain, alias, code, shortURL string }{
		{"", "sale", "sale", "https://short.example/sale"},
		{"bolt", "sale", "bolt~sale", "https://bolt.example/sale"},
		{"short.example", "x", "x", "https://short.example/x"},
		{"BÖLT.example", "docs/메", "bolt~docs~2F~EB~A9~94", "https://bolt.example/docs/%EB%A9%94"},
	} {
		link := owner.create(object{"url": lunch, "alias": c.alias, "shortDomain": c.shortDomain})
		if string(link.Code) != c.code || link.ShortURL != c.shortURL || string(link.Path) != c.alias {
			t.Errorf("%+v gave %s at %s", c, link.Code, link.ShortURL)
		}
		owner.expect(http.StatusOK, "GET /links/"+c.code, nil)
		if got := owner.resolve(c.shortURL + "."); got != link.Code {
			t.Errorf("%s is resolved to %s", c.shortURL, got)
		}
	}
	reused := as[wire.Link](owner.expect(http.StatusOK, "POST /links", object{"url": lunch, "reuseExisting": true}))
	made := owner.create(object{"url": dinner, "shortDomain": "bolt", "reuseExisting": true})
	other := owner.create(object{"url": dinner, "reuseExisting": true})
	if reused.ShortDomain != "default" || made.ShortDomain != "bolt" || other.ShortDomain != "default" {
		t.Errorf("reuseExisting gave %s, %s and %s", reused.Code, made.Code, other.Code)
	}
	taken := object{"url": lunch, "alias": "sale", "shortDomain": "bolt"}
	owner.expect(http.StatusConflict, "POST /links", taken).contains(`"sale-2"`)

	const bad = http.StatusUnprocessableEntity
	owner.refuses(bad, "alias", "POST /links", object{"url": lunch, "alias": "docs/setup"})
	owner.refuses(bad, "shortDomain", "POST /links", object{"url": lunch, "shortDomain": "other.example"})
	owner.refuses(bad, "url", "POST /links", object{"url": "https://bolt.example/loop"})
	owner.refuses(bad, "fallbackUrl", "PATCH /links/sale", object{"fallbackUrl": "http://BÖLT.example:81/"})
}

func TestAHostIsNeverRemovedOrMoved(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.addBolt(object{"ignoreCase": true})
	const bad, add, edit = http.StatusUnprocessableEntity, "POST /short-domains", "PATCH /short-domains/bolt"
	for _, host := range []string{"bolt.example", "BOLT.example:8443", "short.example"} {
		s.admin.refuses(http.StatusConflict, "hosts", add, object{"name": "new", "hosts": []string{host}})
	}
	for _, host := range []string{"", "https://a.example", "a.example/x", "*.a.example", "127.0.0.1", "localhost"} {
		s.admin.refuses(bad, "hosts", add, object{"name": "new", "hosts": []string{host}})
	}
	hosts := []string{"new.example"}
	s.admin.refuses(bad, "hosts", add, object{"name": "new"})
	s.admin.refuses(bad, "name", add, object{"name": "New", "hosts": hosts})
	s.admin.refuses(http.StatusConflict, "name", add, object{"name": "default", "hosts": hosts})
	loop := object{"name": "new", "hosts": hosts, "rootRedirect": "https://new.example"}
	s.admin.refuses(bad, "rootRedirect", add, loop)
	s.admin.refuses(bad, "hosts", edit, object{"hosts": []string{"bolt.example"}})
	s.admin.refuses(bad, "ignoreCase", edit, object{"ignoreCase": false})
	s.admin.refuses(bad, "accounts", edit, object{"accounts": []string{"nobody"}})
	s.admin.expect(http.StatusNotFound, "PATCH /short-domains/other", object{"wideAliases": true})

	s.admin.expect(http.StatusOK, edit, object{"hosts": []string{"go.example", "bolt.example", "bölt.example"}})
	link := s.admin.create(object{"url": lunch, "alias": "a", "shortDomain": "bolt"})
	if link.ShortURL != "https://go.example/a" {
		t.Errorf("the short URL is %s", link.ShortURL)
	}
	s.admin.expect(http.StatusOK, "PATCH /short-domains/default", object{"hosts": []string{"old.example"}})
	listed := as[wire.ShortDomain](s.admin.expect(http.StatusOK, "GET /short-domains/default", nil))
	before := s.events()
	s.admin.expect(http.StatusOK, "PATCH /short-domains/default", object{"hosts": listed.Hosts})
	if len(listed.Hosts) != 2 || s.events() != before || s.admin.resolve("old.example/menu") != "menu" {
		t.Errorf("default has %v, and sending those back recorded %d events", listed.Hosts, s.events()-before)
	}
}

func TestAShortDomainIsForThoseWhomItLists(t *testing.T) {
	t.Parallel()
	s := newService(t)
	listed, member := s.account("Lena", domain.RoleOwner), s.account("Mo", domain.RoleOwner)
	team := member.newTeam("Growers")
	s.addBolt(object{"accounts": []string{listed.id, team}})
	onBolt := object{"url": lunch, "shortDomain": "bolt"}
	listed.create(onBolt)
	member.create(object{"url": lunch, "shortDomain": "bolt", "owner": team})
	member.refuses(http.StatusForbidden, "shortDomain", "POST /links", onBolt)
	for _, row := range []object{{"code": "bolt~x"}, {"code": "x", "host": "bolt.example"}, {"shortDomain": "bolt"}} {
		row["url"] = lunch
		rows := object{"links": []object{row}}
		member.expect(http.StatusOK, "POST /bulk/imports", rows).contains("short-domain-closed")
	}
	stranger := s.account("Sam", domain.RoleOwner).expect(http.StatusOK, "GET /short-domains/bolt", nil)
	stranger.contains(`"mayCreate":false`)
	stranger.lacks(team)
}

func TestWhereCaseIsIgnoredNoNewLinkTakesAnothersVisits(t *testing.T) {
	t.Parallel()
	s := newService(t)
	owner := s.account("Olive", domain.RoleOwner)
	owner.create(object{"url": lunch, "alias": "Old"})
	s.admin.expect(http.StatusOK, "PATCH /short-domains/default", object{"ignoreCase": true})
	if link := owner.create(object{"url": lunch, "alias": "Menu"}); link.Code != "menu" {
		t.Errorf("the alias Menu was stored as %s", link.Code)
	}
	generated := string(owner.create(object{"url": lunch}).Code)
	for _, alias := range []string{"MENU", "Old", strings.ToUpper(generated)} {
		owner.expect(http.StatusConflict, "POST /links", object{"url": dinner, "alias": alias})
		rows := object{"links": []object{{"url": dinner, "code": alias}}}
		owner.expect(http.StatusOK, "POST /bulk/imports", rows).contains("code-taken")
	}
	if menu, old := owner.resolve("short.example/MENU"), owner.resolve("Old"); menu != "menu" || old != "Old" {
		t.Errorf("MENU is resolved to %s, and Old to %s", menu, old)
	}
}

func TestAnAdminsImportMayLeadToAnotherOfOurLinks(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.addBolt(object{"ignoreCase": true})
	imports := func(by client, row object) answer {
		return by.expect(http.StatusOK, "POST /bulk/imports", object{"links": []object{row}})
	}
	const ours = "url-own-address"
	imports(s.admin, object{"code": "gd", "url": "https://bolt.example/drive"}).contains(`"status":201`)
	imports(s.admin, object{"code": "self", "host": "bolt.example", "url": "https://bolt.example/SELF"}).contains(ours)
	imports(s.admin, object{"code": "in", "url": "https://short.example/console/links"}).contains(ours)
	imports(s.account("Olive", domain.RoleOwner), object{"url": "https://bolt.example/drive"}).contains(ours)
	imports(s.admin, object{"path": "a~b", "host": "old.example", "url": lunch}).contains(`"code":"~a~7Eb"`)
	imports(s.admin, object{"code": "a~b", "url": lunch}).contains("short-domain-unknown")
}
