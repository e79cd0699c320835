package console_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/handlers/console"
)

// The people of the table. Five have one role each, and nothing to do with the team. The members are owners with a role
// in it.
const (
	members    = " viewer editor manager"
	anyAccount = "owner reviewer auditor analyst admin" + members
	owners     = "owner admin" + members
	staff      = "reviewer auditor admin"
	auditors   = "auditor admin"

	anyScope   = "links:read links:write stats:read review audit admin"
	teamScopes = "links:read links:write stats:read audit admin"
)

// A permission says who gets past a route's checks of who is asking.
type permission struct {
	allowed string
	// scopes each let an admin's key in. ownerScopes each let in that of the team's manager, if the manager is allowed.
	scopes, ownerScopes string
}

// allows judges a person, whose name may be followed by a slash and the one scope of the key that they signed in with.
func (p permission) allows(person string) bool {
	has := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	name, scope, isScoped := strings.Cut(person, "/")
	if isScoped && name == "admin" {
		return has(p.scopes, scope)
	}
	return has(p.allowed, name) && (!isScoped || has(p.ownerScopes, scope))
}

// permissions has each route, and after a question mark its query or its form. The link, team and appeal in a request
// are the team's, and its account is a bystander's.
func permissions() map[string]permission {
	anyone := permission{anyAccount, anyScope, anyScope}
	read := permission{staff + members, "links:read review audit", "links:read"}
	create := permission{owners, "links:write", "links:write"}
	edit := permission{"admin editor manager", "links:write", "links:write"}
	review := permission{allowed: staff, scopes: "review audit"}
	moderate := permission{allowed: "reviewer admin", scopes: "review"}
	count := permission{allowed: staff + " analyst", scopes: "review audit stats:read"}
	audit := permission{allowed: auditors, scopes: "audit"}
	readAccounts := permission{allowed: auditors, scopes: "audit admin"}
	administer := permission{allowed: "admin", scopes: "admin"}
	erase := permission{allowed: "admin"} // It needs two scopes.
	manage := permission{"admin manager", "admin", "admin"}
	hooks := permission{allowed: "admin manager", scopes: "admin"} // A manager needs two scopes.
	return map[string]permission{
		"GET ":            anyone,
		"GET /":           anyone,
		"GET /settings":   anyone,
		"POST /settings":  anyone,
		"GET /suspension": anyone,

		"GET /links":                 {staff + " owner" + members, read.scopes, read.ownerScopes},
		"GET /tags":                  {staff + " owner" + members, read.scopes, read.ownerScopes},
		"GET /links/{code}":          read,
		"GET /links/{code}/qr.svg":   read,
		"GET /links/{code}/qr.png":   read,
		"GET /links/{code}/past":     read,
		"GET /links/{code}/evidence": read,
		"GET /notices":               {owners, "links:read", "links:read"},
		"GET /stats.csv":             {"analyst auditor " + owners, "stats:read", "stats:read"},
		"GET /clicks.csv":            {"analyst auditor " + owners, "stats:read", "stats:read"},
		"GET /stats":                 {"analyst auditor " + owners, "stats:read", "stats:read"},
		"GET /import":                create,
		"POST /import":               create,

		"POST /links?url=https://example.org/":            create,
		"POST /links?url=https://example.org/&owner=TEAM": {edit.allowed, "", "links:write"},
		"POST /links/{code}?action=edit&title=New":        edit,
		"POST /links/{code}?action=delete":                edit,
		"POST /links/{code}?action=purge&confirm=menu":    {manage.allowed, "links:write", "links:write"},
		"POST /links/{code}?action=transfer&to=SECOND":    {manage.allowed, "links:write admin", "links:write"},
		"POST /links/{code}?action=block&reason=Spam":     moderate,

		"GET /teams":           {anyAccount, teamScopes, teamScopes},
		"POST /teams?name=New": {owners, "admin", "admin"},
		"GET /teams/{id}":      {auditors + members, "audit admin", teamScopes},

		"POST /teams/{id}?action=rename&name=New":                   manage,
		"POST /teams/{id}?action=set&role=viewer&account=BYSTANDER": manage,
		"POST /teams/{id}?action=remove&account=FOUNDER":            manage,

		"GET /webhooks":      {allowed: owners, scopes: "admin"},
		"GET /webhooks/{id}": hooks,
		"POST /webhooks?url=https://hooks.example/&topics=link&owner=TEAM": hooks,
		"POST /webhooks/{id}?action=rotate":                                hooks,
		"POST /webhooks/{id}/test":                                         hooks,

		"GET /reports":          review,
		"GET /reports/{code}":   review,
		"GET /appeals":          review,
		"GET /appeals/{id}":     review,
		"GET /sweeps":           review,
		"GET /sweeps/{id}":      review,
		"GET /rules":            review,
		"GET /transparency":     count,
		"GET /transparency.csv": count,

		"POST /reports?action=dismissed&case=menu:REPORT+REPORT+1":      moderate,
		"POST /reports/{code}?action=dismissed&reports=REPORT+REPORT+1": moderate,
		"POST /appeals?action=upheld&case=blocked:blocked.1":            moderate,
		"POST /appeals/{id}?action=upheld":                              moderate,
		"POST /sweeps?target=other.example&reason=Spam":                 moderate,
		"POST /sweeps/{id}?reason=No":                                   moderate,
		"POST /rules?match=bad.example&reason=Spam":                     moderate,

		"GET /holds":                review,
		"GET /links/{code}/erasure": erase,
		"GET /reports/{id}/erasure": erase,

		"POST /holds?action=hold&account=BYSTANDER&reason=Why": moderate,
		"POST /links/{code}?action=hold&reason=Why":            moderate,
		"POST /reports/{code}?action=hold&reason=Why":          moderate,
		"POST /appeals/{id}?action=hold&reason=Why":            moderate,
		"POST /accounts/{id}?action=hold&reason=Why":           moderate,
		"POST /links/{code}/erasure?confirm=menu&reason=Why":   erase,
		"POST /reports/{id}/erasure?reason=Why":                erase,

		"GET /audit":                  audit,
		"GET /audit/replay?link=menu": audit,
		"GET /status":                 audit,
		"GET /accounts":               readAccounts,
		"GET /accounts/{id}":          readAccounts,

		"GET /short-domains":        administer,
		"GET /short-domains/{name}": administer,

		"POST /short-domains?name=bolt&hosts=bolt.example": administer,
		"POST /short-domains/{name}?wideAliases=yes":       administer,

		"POST /accounts?name=New&roles=owner":                       administer,
		"POST /accounts/{id}?action=add-key&scopes=admin":           administer,
		"POST /accounts/{id}?action=deactivate&reason=Left&to=TEAM": administer,
		"POST /accounts/{id}?action=suspend&reason=Spam":            moderate,
	}
}

// A company is a site where every person of the table has signed in.
type company struct {
	*site
	people map[string]visitor
	// ids replaces what stands for an ID in a route or a form.
	ids *strings.Replacer
}

func newCompany(t *testing.T) company {
	s := newSite(t, "")
	accounts := map[string]client{"admin": s.admin}
	for role := range strings.FieldsSeq("owner reviewer auditor analyst") {
		accounts[role] = s.account(role, role)
	}
	founder := s.account("Founder", "owner")
	team := founder.make("/teams", object{"name": "Sales"})
	second := founder.make("/teams", object{"name": "Support"})
	for role := range strings.FieldsSeq(members) {
		accounts[role] = s.account(role, "owner")
		founder.expect(http.StatusOK, "PUT /teams/"+team+"/members/"+accounts[role].id, object{"role": role})
		founder.expect(http.StatusOK, "PUT /teams/"+second+"/members/"+accounts[role].id, object{"role": "manager"})
	}
	people := map[string]visitor{}
	for name, account := range accounts {
		people[name] = s.signIn(account.key)
	}
	for scope := range strings.FieldsSeq(anyScope) {
		for _, name := range []string{"admin", "manager"} {
			only := object{"scopes": []string{scope}}
			added := accounts[name].expect(http.StatusCreated, "POST /accounts/me/keys", only)
			people[name+"/"+scope] = s.signIn(as[struct{ Key string }](added).Key)
		}
	}

	founder.create(object{"url": lunch, "alias": "menu", "owner": team})
	founder.create(object{"url": lunch, "alias": "blocked", "owner": team})
	s.admin.ok("POST /links/blocked/block", object{"reason": "Spam"})
	appeal := founder.make("/links/blocked/appeals", object{"statement": "It is a menu"})
	report := s.report("menu", "Spam", "")
	sweep := s.admin.make("/sweeps", object{"domain": "swept.example", "reason": "Spam"})
	// The webhook is held, since its sponsor leaves the team, and so no test is sent to it.
	sponsor := s.account("Sponsor", "owner")
	founder.expect(http.StatusOK, "PUT /teams/"+team+"/members/"+sponsor.id, object{"role": "manager"})
	hook := sponsor.make("/webhooks", object{"url": "https://hooks.example/", "owner": team})
	founder.expect(http.StatusOK, "DELETE /teams/"+team+"/members/"+sponsor.id, nil)
	bystander := s.account("Bystander", "owner").id
	return company{site: s, people: people, ids: strings.NewReplacer(
		"{code}", "menu", "{name}", "default",
		"TEAM", team, "SECOND", second, "BYSTANDER", bystander, "FOUNDER", founder.id,
		"REPORT", report, "/reports/{id}", "/reports/"+report,
		"/teams/{id}", "/teams/"+team, "/accounts/{id}", "/accounts/"+bystander,
		"/appeals/{id}", "/appeals/"+appeal, "/sweeps/{id}", "/sweeps/"+sweep, "/webhooks/{id}", "/webhooks/"+hook,
	)}
}

func (c company) check(t *testing.T, request string, row permission) {
	method, path, _ := strings.Cut(c.ids.Replace(request), " ")
	_, form, _ := strings.Cut(path, "?")
	// Those who must be refused go first, while there is still something to change.
	for _, allowed := range []bool{false, true} {
		before := c.requestedEvents()
		for _, name := range slices.Sorted(maps.Keys(c.people)) {
			if row.allows(name) != allowed {
				continue
			}
			got := c.people[name].send(method, path, "form=any&"+form)
			// A typed name that someone may not use is refused beside its field.
			isHidden := !allowed && form != "" && got.StatusCode == http.StatusUnprocessableEntity
			if (isRefusal(got) == allowed && !isHidden) || got.StatusCode >= http.StatusInternalServerError {
				t.Errorf("%s: %s got %d, but allowed is %t", request, name, got.StatusCode, allowed)
			}
		}
		mustChange := allowed && method == http.MethodPost && form != ""
		if changed := c.requestedEvents() != before; changed != mustChange {
			t.Errorf("%s: the log changed is %t, where allowed is %t", request, changed, allowed)
		}
	}
}

func TestEveryRouteAdmitsExactlyItsRolesTeamRolesAndScopes(t *testing.T) {
	t.Parallel()
	unchanged := newCompany(t)
	listed := map[string]bool{}
	for request, row := range permissions() {
		route, _, _ := strings.Cut(request, "?")
		listed[route] = true
		if strings.HasPrefix(route, http.MethodGet) {
			unchanged.check(t, request, row)
			continue
		}
		t.Run(request, func(t *testing.T) {
			t.Parallel()
			newCompany(t).check(t, request, row)
		})
	}
	for _, route := range console.RoutesBehindSignIn() {
		if !listed[route] {
			t.Errorf("%s is not in the table, which must say who may use it", route)
		}
	}
}

func TestATeamsListAndStatisticsShowNothingToAnOutsider(t *testing.T) {
	t.Parallel()
	c := newCompany(t)
	team := c.ids.Replace("TEAM")
	c.click("menu", domain.AccountID(team))
	for path, shows := range map[string]string{"/links": "example.org/lunch", "/stats": "Germany"} {
		contains(t, c.people["viewer"].get(http.StatusOK, path+"?owner="+team).text, shows)
		lacks(t, c.people["owner"].get(http.StatusOK, path+"?owner="+team).text, shows, "Sales")
	}
}
