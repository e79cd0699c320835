package api_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

// The callers of the table. The first five have one role each, and nothing to do with the team. The next three are
// owners with a role in it. "holder" has the manage key of another link, and "stranger" has no key.
const (
	anyAccount = "owner reviewer auditor analyst admin viewer editor manager"
	anyKey     = anyAccount + " holder"
	anyone     = anyKey + " stranger"
	owners     = "owner admin viewer editor manager"
	staff      = "reviewer auditor admin"
	auditors   = "auditor admin"
	moderators = "reviewer admin"
	members    = " viewer editor manager"
	editors    = "admin editor manager"
	managers   = "admin manager"

	anyScope   = "links:read links:write stats:read review audit admin"
	readScopes = "links:read review audit"
	teamScopes = "links:read links:write stats:read audit admin"
)

// A permission says who gets past a route's checks of who is asking. The link, team and appeal in a request are the
// team's, and its account is a bystander's.
type permission struct {
	allowed string
	// scopes each let an admin's key in. ownerScopes each let in that of the team's manager, if the manager is allowed.
	scopes, ownerScopes string
	// query and body are what the route needs, to get as far as those checks.
	query, body string
}

func reading(allowed string) permission {
	return permission{allowed: allowed, scopes: readScopes, ownerScopes: "links:read"}
}

func scoped(allowed, scopes string) permission {
	return permission{allowed: allowed, scopes: scopes, ownerScopes: scopes}
}

func (p permission) with(body string) permission {
	p.body = body
	return p
}

func (p permission) asking(query string) permission {
	p.query = "?" + query
	return p
}

func permissions() map[string]permission {
	const why = `{"reason": "Because"}`
	const outcome = `{"outcome": "dismissed", "reason": "No"}`
	const link = `{"url": "https://example.org/", "owner": "TEAM"}`
	edit := scoped(editors, "links:write")
	// For another owner, an admin needs two scopes.
	forTeam := permission{allowed: editors, ownerScopes: "links:write"}
	review := scoped(staff, "review audit")
	moderate := scoped(moderators, "review").with(why)
	audit := scoped(auditors, "audit")
	administer := scoped("admin", "admin").with(why)
	erase := scoped("admin", "").with(why) // It needs two scopes.
	manage := scoped(managers, "admin")
	// A manager needs two scopes. The webhook in a request would be the team's, but does not exist, so none is called.
	hooks := permission{allowed: managers, scopes: "admin"}
	return map[string]permission{
		"POST /links":        forTeam.with(link),
		"POST /bulk/links":   scoped(owners, "links:write").with(`{"links": [` + link + `]}`),
		"POST /bulk/imports": forTeam.with(`{"links": [{"url": "https://example.org/"}], "owner": "TEAM"}`),
		"GET /challenge":     scoped(anyone, anyScope),
		"GET /quota":         scoped(owners, "links:write"),
		"GET /resolve":       scoped(anyKey, anyScope).asking("link=menu"),
		"GET /links":         reading(staff + " owner" + members),

		"GET /tags":         reading(staff + " owner" + members),
		"GET /changes":      reading(staff + " owner" + members),
		"PATCH /bulk/links": scoped(owners, "links:write").with(`{"codes": ["menu"], "addTags": ["a"]}`),

		"GET /links/{code}/qr":        reading(staff + members),
		"GET /links/{code}":           reading(staff + members),
		"GET /links/{code}/history":   reading(staff + members),
		"GET /links/{code}/evidence":  reading(staff + members),
		"PATCH /links/{code}":         edit,
		"DELETE /links/{code}":        edit,
		"POST /links/{code}/disable":  edit,
		"POST /links/{code}/enable":   edit,
		"POST /links/{code}/restore":  edit,
		"POST /links/{code}/appeals":  edit.with(`{"statement": "No"}`),
		"POST /links/{code}/purge":    scoped(managers, "links:write"),
		"POST /links/{code}/transfer": {managers, "links:write admin", "links:write", "", `{"to": "SECOND"}`},
		"POST /links/{code}/block":    moderate,
		"POST /links/{code}/unblock":  moderate,
		"GET /links/{code}/reports":   review,
		"GET /links/{code}/stats":     scoped("analyst "+auditors+members, "stats:read"),
		"GET /clicks":                 scoped("analyst "+auditors+members, "stats:read").asking("owner=TEAM"),
		"GET /stats":                  scoped("analyst "+auditors+members, "stats:read").asking("owner=TEAM"),
		"GET /notices":                scoped(owners, "links:read"),

		"POST /accounts":                     administer,
		"GET /accounts":                      scoped(auditors, "audit admin"),
		"GET /accounts/{id}":                 scoped(auditors, "audit admin"),
		"PATCH /accounts/{id}":               administer,
		"POST /accounts/{id}/keys":           administer.with(`{"scopes": ["admin"]}`),
		"DELETE /accounts/{id}/keys/{keyId}": administer,
		"POST /accounts/{id}/suspend":        moderate,
		"POST /accounts/{id}/reinstate":      moderate,
		"POST /accounts/{id}/deactivate":     administer,
		"POST /accounts/{id}/reactivate":     administer,
		"POST /accounts/{id}/transfer":       administer,
		"GET /owners":                        {anyAccount, anyScope, "admin", "?kind=account&name=Bystander", ""},

		"POST /teams":                            scoped(owners, "admin").with(`{"name": "New"}`),
		"GET /teams":                             scoped(anyAccount, teamScopes),
		"GET /teams/{id}":                        {auditors + members, "audit admin", teamScopes, "", ""},
		"GET /teams/{id}/members":                {auditors + members, "audit admin", teamScopes, "", ""},
		"PATCH /teams/{id}":                      manage.with(`{"name": "New"}`),
		"PUT /teams/{id}/members/{accountId}":    manage.with(`{"role": "viewer"}`),
		"DELETE /teams/{id}/members/{accountId}": manage,

		"POST /reports":                scoped(anyone, anyScope).with(`{"link": "menu", "reason": "Spam"}`),
		"GET /reports":                 review,
		"GET /reports/{id}":            review,
		"POST /reports/{id}/decision":  moderate.with(outcome),
		"DELETE /reports/{id}/contact": moderate,
		"GET /appeals":                 reading(staff + " owner" + members),
		"GET /appeals/{id}":            reading(staff + members),
		"POST /appeals/{id}/decision":  moderate.with(outcome),
		"POST /sweeps":                 moderate.with(`{"domain": "swept.example", "reason": "Spam"}`),
		"GET /sweeps":                  review,
		"GET /sweeps/{id}":             review,
		"POST /sweeps/{id}/undo":       moderate,
		"POST /rules":                  moderate,
		"GET /rules":                   review,
		"DELETE /rules/{id}":           moderate,
		"GET /transparency":            scoped(staff+" analyst", "review audit stats:read"),

		"POST /links/{code}/hold":     moderate,
		"POST /links/{code}/release":  moderate,
		"POST /accounts/{id}/hold":    moderate,
		"POST /accounts/{id}/release": moderate,
		"GET /holds":                  review,
		"GET /links/{code}/erasure":   erase,
		"POST /links/{code}/erase":    erase,
		"GET /reports/{id}/erasure":   erase,
		"POST /reports/{id}/erase":    erase,

		"GET /audit/events":       audit,
		"GET /audit/log":          audit,
		"GET /audit/checkpoint":   audit,
		"GET /audit/consistency":  scoped(anyKey, anyScope).asking("from=1&to=2"),
		"GET /audit/restarts":     scoped(anyKey, anyScope),
		"GET /audit/key":          scoped(anyKey, anyScope),
		"GET /audit/keys":         scoped(anyKey, anyScope),
		"POST /audit/acknowledge": administer,
		"POST /audit/change-key":  administer,

		"POST /short-domains":         administer,
		"GET /short-domains":          scoped(anyAccount, anyScope),
		"GET /short-domains/{name}":   scoped(anyAccount, anyScope),
		"PATCH /short-domains/{name}": administer,

		"POST /webhooks":        hooks.with(`{"url": "https://hooks.example/", "owner": "TEAM"}`),
		"GET /webhooks":         {allowed: owners, scopes: "admin"},
		"POST /webhooks/resume": administer,

		"GET /webhooks/{id}":            hooks,
		"GET /webhooks/{id}/deliveries": hooks,
		"DELETE /webhooks/{id}":         hooks,
		"POST /webhooks/{id}/test":      hooks,
		"POST /webhooks/{id}/skip":      hooks.with(`{"eventId": "none"}`),
		"POST /webhooks/{id}/replay":    hooks,
		"POST /webhooks/{id}/rotate":    hooks,
	}
}

// allows judges a caller, whose name may be followed by a slash and the one scope of their key.
func (p permission) allows(caller string) bool {
	has := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	name, scope, isScoped := strings.Cut(caller, "/")
	if isScoped && name == "admin" {
		return has(p.scopes, scope)
	}
	return has(p.allowed, name) && (!isScoped || has(p.ownerScopes, scope))
}

// A company is a service with every caller of the table.
type company struct {
	callers map[string]client
	// ids replaces what stands for an ID in a route or a body.
	ids *strings.Replacer
}

func newCompany(t *testing.T) company {
	s := newOpenService(t)
	callers := map[string]client{"admin": s.admin, "stranger": {service: s}}
	for _, role := range []domain.Role{domain.RoleOwner, domain.RoleReviewer, domain.RoleAuditor, domain.RoleAnalyst} {
		callers[string(role)] = s.account(string(role), role)
	}
	founder := s.account("Founder", domain.RoleOwner)
	team, second := founder.newTeam("Sales"), founder.newTeam("Support")
	for role := range strings.FieldsSeq(members) {
		callers[role] = s.account(role, domain.RoleOwner)
		founder.setMember(team, callers[role], role)
		founder.setMember(second, callers[role], "manager")
	}
	for scope := range strings.FieldsSeq(anyScope) {
		for _, name := range []string{"admin", "manager"} {
			callers[name+"/"+scope] = callers[name].newKey(object{"scopes": []string{scope}})
		}
	}
	callers["holder"] = client{service: s, key: string(callers["stranger"].shortenAnonymously().ManageKey)}

	founder.create(object{"url": lunch, "alias": "menu", "owner": team})
	s.admin.expect(http.StatusOK, "POST /links/menu/block", object{"reason": "Spam"})
	appeal := founder.idOf("POST /links/menu/appeals", object{"statement": "It is a menu"})
	s.admin.expect(http.StatusOK, "POST /links/menu/unblock", object{"reason": "It is"})
	report := s.admin.idOf("POST /reports", object{"link": "menu", "reason": "Spam"})
	sweep := s.admin.idOf("POST /sweeps", object{"domain": "swept.example", "reason": "Spam"})
	bystander := s.account("Bystander", domain.RoleOwner).id
	return company{callers: callers, ids: strings.NewReplacer("{name}", "default",

		"{code}", "menu", "TEAM", team, "SECOND", second, "/teams/{id}", "/teams/"+team, "{accountId}", bystander,
		"/accounts/{id}", "/accounts/"+bystander, "/appeals/{id}", "/appeals/"+appeal,
		"/reports/{id}", "/reports/"+report, "/sweeps/{id}", "/sweeps/"+sweep,
		"/webhooks/{id}", "/webhooks/"+team+".0123456789abcdef",
		"{id}", "0123456789abcdef", "{keyId}", "0123456789ab",
	)}
}

// isTurnedAway tells a refusal of the caller from any other, such as one of a change that has been made already.
func isTurnedAway(got answer) bool {
	if got.StatusCode != http.StatusNotFound {
		return got.StatusCode == http.StatusUnauthorized || got.StatusCode == http.StatusForbidden
	}
	cause := strings.TrimPrefix(as[wire.Problem](got).Type, wire.ProblemTypePrefix)
	return !slices.Contains([]string{"key-not-found", "rule-not-found", "webhook-not-found"}, cause)
}

func TestEveryRouteAdmitsExactlyItsRolesTeamRolesAndScopes(t *testing.T) {
	table := permissions()
	for route, row := range table {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			c := newCompany(t)
			// Those who must be refused go first, while there is still something to change.
			for _, allowed := range []bool{false, true} {
				before := c.callers["admin"].events()
				for _, name := range slices.Sorted(maps.Keys(c.callers)) {
					if row.allows(name) != allowed {
						continue
					}
					got := c.callers[name].call(c.ids.Replace(route+row.query), raw(c.ids.Replace(row.body)))
					isFault := got.StatusCode == http.StatusBadRequest || got.StatusCode >= 500
					if isTurnedAway(got) == allowed || isFault {
						t.Errorf("%s got %d, but allowed is %t: %.200s", name, got.StatusCode, allowed, got.text)
					}
				}
				if !allowed && c.callers["admin"].events() != before {
					t.Error("a refused request changed the log")
				}
			}
		})
	}
	// Another test holds the document to the routes themselves.
	for path, item := range newService(t).spec.Document.Paths.Map() {
		for method := range item.Operations() {
			if route := method + " " + strings.TrimPrefix(path, "/api/v1"); table[route].allowed == "" {
				t.Errorf("%s is not in the table, which must say who may call it", route)
			}
		}
	}
}
