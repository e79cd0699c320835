package api_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/queries"
)

func newPublicService(t *testing.T) *service {
	t.Helper()
	c := core.New(t)
	c.QueriesConfig.PublicAudit = true
	c.Queries = queries.New(c.QueriesConfig)
	return newServiceOn(t, c)
}

// keylessRoutes gives the routes that do not ask a stranger for a key.
func (s *service) keylessRoutes() []string {
	var open []string
	variable := regexp.MustCompile(`{\w+}`)
	for path, item := range s.spec.Document.Paths.Map() {
		for method := range item.Operations() {
			route := method + " " + strings.TrimPrefix(path, "/api/v1")
			got := client{service: s}.call(variable.ReplaceAllString(route, "menu"), nil)
			if got.StatusCode != http.StatusUnauthorized {
				open = append(open, route)
			}
		}
	}
	slices.Sort(open)
	return open
}

func TestPublicAuditOpensFourRoutesAndNoOther(t *testing.T) {
	t.Parallel()
	byDefault := newService(t).keylessRoutes()
	opened := slices.DeleteFunc(newPublicService(t).keylessRoutes(), func(route string) bool {
		return slices.Contains(byDefault, route)
	})
	want := []string{"GET /audit/checkpoint", "GET /audit/consistency", "GET /audit/key", "GET /audit/restarts"}
	if !slices.Equal(opened, want) {
		t.Errorf("it opens %v", opened)
	}
}

func TestOutsidersRecordNothingAndReadNoPrivateText(t *testing.T) {
	t.Parallel()
	s := newPublicService(t)
	owner := s.account("Shop", domain.RoleOwner)
	owner.create(object{"url": lunch})
	s.core.Log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: "next", RecoveryReason: "lunch was lost"})
	s.core.CatchUp()
	before := s.events()
	for _, path := range []string{"key", "checkpoint", "consistency?from=1&to=7", "restarts?size=7"} {
		for _, caller := range []client{{service: s}, owner} {
			if got := caller.expect(http.StatusOK, "GET /audit/"+path, nil); strings.Contains(got.text, "lunch") {
				t.Errorf("%s shows %s", path, got.text)
			}
		}
		client{service: s, key: "revoked"}.expect(http.StatusUnauthorized, "GET /audit/"+path, nil)
	}
	s.admin.expect(http.StatusOK, "GET /audit/restarts", nil).contains("lunch was lost")
	if after := s.events(); after != before {
		t.Errorf("the log grew from %d events to %d", before, after)
	}
}

func TestSizesThatNoTreeHasAreRefusedByName(t *testing.T) {
	t.Parallel()
	stranger := client{service: newPublicService(t)}
	for query, want := range map[string]struct {
		status int
		field  string
	}{
		"consistency":                               {http.StatusUnprocessableEntity, "from"},
		"consistency?from=1":                        {http.StatusUnprocessableEntity, "to"},
		"consistency?from=0&to=1":                   {http.StatusUnprocessableEntity, "from"},
		"consistency?from=2&to=1":                   {http.StatusUnprocessableEntity, "from"},
		"consistency?from=2030-01-01&to=2":          {http.StatusUnprocessableEntity, "from"},
		"consistency?from=1&to=9223372036854775808": {http.StatusUnprocessableEntity, "to"},
		"consistency?from=1&to=9223372036854775807": {http.StatusConflict, "to"},
		"restarts?size=-1":                          {http.StatusUnprocessableEntity, "size"},
		"restarts?size=1000":                        {http.StatusConflict, "size"},
	} {
		stranger.expect(want.status, "GET /audit/"+query, nil).contains(`"field":"` + want.field + `"`)
	}
	stranger.expect(http.StatusOK, "GET /audit/consistency?from=2&to=2", nil).contains(`"proof":[]`)
}
