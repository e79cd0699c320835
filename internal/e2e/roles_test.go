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
	// The link and the account in a path are the owner's. The stranger is another owner.
	callers := []string{"nobody", "owner", "stranger", "reviewer", "auditor", "analyst", "admin"}
	table := []struct {
		route    string
		body     object
		statuses [7]int
	}{
		{"POST /links", object{"url": lunch}, [...]int{401, 201, 201, 403, 403, 403, 201}},
		{"POST /bulk/links", object{"links": []object{{"url": lunch}}}, [...]int{401, 200, 200, 403, 403, 403, 200}},
		{"GET /links", nil, [...]int{401, 200, 200, 200, 200, 403, 200}},
		{"GET /links/{code}", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}?at=2999-01-01T00:00:00Z", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}/history", nil, [...]int{401, 200, 404, 200, 200, 403, 200}},
		{"GET /links/{code}/stats", nil, [...]int{401, 200, 404, 403, 200, 200, 200}},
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
		{"POST /accounts/{id}/keys", nil, [...]int{401, 403, 403, 403, 403, 403, 201}},
		{"DELETE /accounts/{id}/keys/{keyId}", nil, [...]int{401, 403, 403, 403, 403, 403, 200}},
	}
	onEachProfile(t, func(t *testing.T, d *deployment) {
		owner := d.account("owner", "owner")
		clients := []client{{d: d}, owner, d.account("stranger", "owner")}
		for _, role := range callers[3:] {
			clients = append(clients, d.account(role, role))
		}
		spare := as[struct{ ID string }](d.admin.expect(http.StatusCreated, "POST /accounts/"+owner.id+"/keys", nil))
		var tried []string
		for _, row := range table {
			tried = append(tried, row.route)
			for i, caller := range clients {
				code := owner.create(object{"url": lunch}).Code
				got := caller.call(strings.NewReplacer("{code}", code, "{id}", owner.id, "{keyId}", spare.ID).Replace(row.route), row.body)
				if got.StatusCode != row.statuses[i] {
					t.Errorf("%s as %s: %d, want %d", row.route, callers[i], got.StatusCode, row.statuses[i])
				}
				if got.StatusCode >= 400 && d.admin.ok("GET /links/"+code, nil).Revision != 0 {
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
		// The stranger and the admin each made two links; the rest are the owner's.
		if want := fmt.Sprint([]int{all - 4, 2, all, all}); fmt.Sprint(seen) != want {
			t.Errorf("%v list %v links, want %s", callers[1:5], seen, want)
		}
	})
}
