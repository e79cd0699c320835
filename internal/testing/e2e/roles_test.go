package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestEachRoleOnEachRoute(t *testing.T) {
	reason, profile := object{"reason": "why"}, object{"name": "New", "roles": []string{"owner"}}
	statement, sweep := object{"statement": "why"}, object{"domain": "swept.example", "reason": "why"}
	hook := object{"url": newReceiver(t).URL, "topics": []string{"appeal"}}
	team, heir := object{"name": "Sales"}, object{"to": "admin", "reason": "why"}
	// The link, the team and the account in a path are the owner's. The stranger is another owner.
	callers := []string{"nobody", "owner", "stranger", "reviewer", "auditor", "analyst", "admin"}
	table := []struct {
		route    string
		body     object
		statuses [7]int
	}{
		{"POST /links", object{"url": lunch}, [...]int{401, 201, 201, 403, 403, 403, 201}},
		{"POST /bulk/links", object{"links": []object{{"url": lunch}}}, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{"POST /bulk/imports", object{"links": []object{{"url": lunch}}}, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{
			"POST /bulk/imports",
			object{"links": []object{{"url": lunch}}, "owner": "admin"},
			[...]int{401, 403, 403, 403, 403, 403, 200},
		},
		{"GET /quota", nil, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{"GET /resolve?link={code}", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /links", nil, [...]int{401, 200, 200, 200, 200, 403, 200}},
		{"GET /tags", nil, [...]int{401, 200, 200, 200, 200, 403, 200}},
		{"GET /changes", nil, [...]int{401, 200, 200, 200, 200, 403, 200}},
		{"GET /links/{code}/qr", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{
			"PATCH /bulk/links",
			object{"codes": []string{"absent"}, "disabled": true},
			[...]int{401, 200, 200, 403, 403, 403, 200},
		},
		{"GET /links/{code}", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}?at=2999-01-01T00:00:00Z", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}/history", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}/stats", nil, [...]int{401, 200, 404, 403, 200, 200, 200}},
		{"GET /clicks?link={code}", nil, [...]int{401, 200, 404, 403, 200, 200, 200}},
		{"GET /stats", nil, [...]int{401, 200, 200, 403, 200, 200, 200}},
		{"GET /stats?owner={id}", nil, [...]int{401, 200, 403, 403, 200, 200, 200}},
		{"PATCH /links/{code}", object{"url": dinner}, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"DELETE /links/{code}", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/disable", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/enable", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/restore", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/purge", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/block", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /links/{code}/unblock", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /accounts", profile, [...]int{401, 403, 403, 403, 403, 403, 201}},
		{"GET /accounts", nil, [...]int{401, 403, 403, 403, 200, 403, 200}},
		{"GET /accounts/{id}", nil, [...]int{401, 200, 403, 403, 200, 403, 200}},
		{"PATCH /accounts/{id}", profile, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /accounts/{id}/keys", nil, [...]int{401, 201, 403, 403, 403, 403, 201}},
		{"DELETE /accounts/{id}/keys/{keyId}", nil, [...]int{401, 200, 403, 403, 403, 403, 200}},
		{"GET /links/{code}/evidence", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /audit/events", nil, [...]int{401, 403, 403, 403, 200, 403, 200}},
		{"GET /audit/log", nil, [...]int{401, 403, 403, 403, 200, 403, 200}},
		{"GET /audit/checkpoint", nil, [...]int{401, 403, 403, 403, 200, 403, 200}},
		{"GET /audit/consistency?from=1&to=1", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /audit/restarts", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /audit/key", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /audit/keys", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"POST /audit/change-key", reason, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /audit/acknowledge", reason, [...]int{401, 403, 403, 403, 403, 403, 409}},
		{"POST /reports", object{"link": "reported", "reason": "why"}, [...]int{201, 201, 201, 201, 201, 201, 201}},
		{"GET /reports", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"GET /reports/{id}", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"GET /links/{code}/reports", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"GET /notices", nil, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{
			"POST /reports/{id}/decision",
			object{"outcome": "blocked", "reason": "why"},
			[...]int{401, 403, 403, 200, 403, 403, 200},
		},
		{"DELETE /reports/{id}/contact", nil, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /links/{code}/appeals", statement, [...]int{401, 201, 404, 403, 403, 403, 201}},
		{"GET /appeals", nil, [...]int{401, 200, 200, 200, 200, 403, 200}},
		{"GET /appeals/{id}", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"POST /appeals/{id}/decision", object{"outcome": "upheld"}, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /sweeps", sweep, [...]int{401, 403, 403, 201, 403, 403, 201}},
		{
			"POST /sweeps",
			object{"domain": "swept.example", "dryRun": true},
			[...]int{401, 403, 403, 200, 200, 403, 200},
		},
		{"GET /sweeps", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"GET /sweeps/{id}", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"POST /sweeps/{id}/undo", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /rules", sweep, [...]int{401, 403, 403, 201, 403, 403, 201}},
		{"GET /rules", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"DELETE /rules/{id}", nil, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"GET /transparency", nil, [...]int{401, 403, 403, 200, 200, 200, 200}},
		// The receiver's address is private, so it is not for owners.
		{"POST /webhooks", hook, [...]int{401, 422, 422, 403, 403, 403, 201}},
		{"POST /webhooks/resume", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"GET /webhooks", nil, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{"GET /webhooks/{id}", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"GET /webhooks/{id}/deliveries", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /webhooks/{id}/test", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /webhooks/{id}/skip", object{"eventId": "none"}, [...]int{401, 403, 403, 403, 403, 403, 409}},
		{"POST /webhooks/{id}/replay", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /webhooks/{id}/rotate", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"DELETE /webhooks/{id}", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{
			"POST /short-domains",
			object{"name": "bolt", "hosts": []string{"bolt.example"}},
			[...]int{401, 403, 403, 403, 403, 403, 201},
		},
		{"GET /short-domains", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /short-domains/{name}", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"PATCH /short-domains/{name}", object{"wideAliases": true}, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"GET /challenge", nil, [...]int{404, 404, 404, 404, 404, 404, 404}},
		{"GET /owners?name=analyst", nil, [...]int{401, 422, 422, 200, 200, 200, 200}},
		{"POST /links/{code}/transfer", object{"to": "nobody"}, [...]int{401, 403, 404, 403, 403, 403, 422}},
		{"POST /teams", team, [...]int{401, 201, 201, 403, 403, 403, 201}},
		{"GET /teams", nil, [...]int{401, 200, 200, 200, 200, 200, 200}},
		{"GET /teams/{id}", nil, [...]int{401, 200, 404, 404, 200, 404, 200}},
		{"GET /teams/{id}/members", nil, [...]int{401, 200, 404, 404, 200, 404, 200}},
		{"PATCH /teams/{id}", team, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"PUT /teams/{id}/members/{accountId}", object{"role": "viewer"}, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"DELETE /teams/{id}/members/{accountId}", nil, [...]int{401, 200, 404, 403, 403, 403, 200}},
		{"POST /links/{code}/hold", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /links/{code}/release", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"GET /holds", nil, [...]int{401, 403, 403, 200, 200, 403, 200}},
		{"GET /links/{code}/erasure", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /links/{code}/erase", reason, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"GET /reports/{id}/erasure", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /reports/{id}/erase", reason, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /accounts/{id}/hold", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{
			"POST /accounts/{id}/release",
			object{"reason": "why", "placedBy": "admin"},
			[...]int{401, 403, 403, 200, 403, 403, 200},
		},
		{"POST /accounts/{id}/deactivate", reason, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /accounts/{id}/reactivate", reason, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /accounts/{id}/transfer", heir, [...]int{401, 403, 403, 403, 403, 403, 200}},
		{"POST /accounts/{id}/reinstate", nil, [...]int{401, 403, 403, 200, 403, 403, 200}},
		{"POST /accounts/{id}/suspend", reason, [...]int{401, 403, 403, 200, 403, 403, 200}},
	}
	onEachProfile(t, func(t *testing.T, d *deployment) {
		owner := d.account("owner", "owner")
		clients := []client{{d: d}, owner, d.account("stranger", "owner")}
		for _, role := range callers[3:] {
			clients = append(clients, d.account(role, role))
		}
		spare := as[struct{ ID string }](d.admin.expect(http.StatusCreated, "POST /accounts/"+owner.id+"/keys", nil))
		owner.create(object{"url": lunch, "alias": "reported"})
		webhook := d.admin.make("/webhooks", hook)
		// subject makes whatever a route's {id} names, about a new link where that applies.
		subject := func(route, code string) string {
			if strings.Contains(route, "appeals") || strings.HasSuffix(route, "/unblock") {
				d.block(code)
			}
			switch kind, _, _ := strings.Cut(strings.Fields(route)[1], "/{id}"); {
			case strings.HasSuffix(route, "activate") || strings.HasSuffix(route, "{id}/transfer"):
				return d.account("leaver", "owner").id
			case kind == "/teams" && strings.Contains(route, "/{id}"):
				return owner.make(kind, team)
			case !strings.Contains(route, "/{id}") || kind == "/accounts":
				return owner.id
			case kind == "/webhooks" && !strings.HasPrefix(route, http.MethodDelete):
				return webhook
			case kind == "/appeals":
				return owner.make("/links/"+code+"/appeals", statement)
			default:
				bodies := map[string]object{
					"/reports":  {"link": code, "reason": "why"},
					"/sweeps":   sweep,
					"/rules":    sweep,
					"/webhooks": hook,
				}
				return d.admin.make(kind, bodies[kind])
			}
		}
		var tried []string
		for _, row := range table {
			withoutQuery, _, _ := strings.Cut(row.route, "?")
			tried = append(tried, withoutQuery)
			for i, caller := range clients {
				code := owner.create(object{"url": lunch}).Code
				route := strings.NewReplacer(
					"{code}", code, "{id}", subject(row.route, code), "{keyId}", spare.ID, "{accountId}", "admin",
					"{name}", "bolt",
				).Replace(row.route)
				before := d.admin.ok("GET /links/"+code, nil).Revision
				got := caller.call(route, row.body)
				if strings.HasSuffix(route, "/suspend") {
					d.admin.expect(http.StatusOK, "POST /accounts/"+owner.id+"/reinstate", nil)
				}
				if got.StatusCode != row.statuses[i] {
					t.Errorf("%s as %s: %d, want %d", row.route, callers[i], got.StatusCode, row.statuses[i])
				}
				if got.StatusCode >= 400 && d.admin.ok("GET /links/"+code, nil).Revision != before {
					t.Errorf("%s as %s was refused, but changed the link", row.route, callers[i])
				}
			}
		}
		for path, item := range d.contract.document.Paths.Map() {
			for method := range item.Operations() {
				if route := method + " " + strings.TrimPrefix(path, "/api/v1"); !slices.Contains(tried, route) {
					t.Errorf("%s is not in the table", route)
				}
			}
		}
		all := len(d.admin.links(""))
		var seen []int
		for _, caller := range clients[1:5] {
			seen = append(seen, len(caller.links("")))
		}
		// The stranger made three links and the admin four; the rest are the owner's.
		if want := fmt.Sprint([]int{all - 7, 3, all, all}); fmt.Sprint(seen) != want {
			t.Errorf("%v list %v links, want %s", callers[1:5], seen, want)
		}
	})
}
