package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// startProvider runs ZITADEL's certified provider with its example's storage. That has no groups, so the tests take
// people's family names for theirs.
func startProvider(t *testing.T, returnURL string) (issuer string) {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	clients := map[string]*storage.Client{"links": storage.WebClient("links", "secret", returnURL)}
	people := storage.NewStorageWithClients(storage.NewUserStore(server.URL), clients)
	routes.Handle("/", exampleop.SetupServer(server.URL, people, nil, false))
	routes.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
	})
	return server.URL
}

func (u user) signOn(path, username string) {
	u.t.Helper()
	u.ClearCookies()
	u.open(path)
	u.Press("Use single sign-on")
	u.Fill("Username:", username)
	u.Fill("Password:", "verysecure")
	u.Press("Login")
}

func TestJoiningSharingAndLeavingInABrowser(t *testing.T) {
	t.Parallel()
	const first, second = "test-user@127.0.0.1", "test-user2"
	address := services.FreeAddress(t)
	d := newDeployment(t, []string{
		"LINKLEDGER_OIDC_ISSUER=" + startProvider(t, "http://"+address+"/console/sign-on/return"),
		"LINKLEDGER_OIDC_CLIENT_ID=links", "LINKLEDGER_OIDC_CLIENT_SECRET=secret",
		"LINKLEDGER_OIDC_GROUPS_CLAIM=family_name", "LINKLEDGER_OIDC_ROLES=User=owner,User2=owner",
	})
	d.api = d.serve("--listen="+address, "--base-url=http://"+address)
	d.redirects = []*process{d.api}
	leaver, colleague := newUser(t, d.api.url), newUser(t, d.api.url)

	leaver.signOn("/teams", first)
	leaver.isAt("/teams")
	colleague.signOn("/", second)
	team := marked("Sales")
	leaver.Fill("Name", team)
	leaver.Press("Create team")
	leaver.Fill("Person", "test user2")
	leaver.Press("Add member")
	leaver.reads(team, "Test User2 now has the role editor")

	leaver.Press("Its links")
	leaver.Fill("Destination", lunch)
	leaver.Press("Shorten")
	leaver.reads("Your link is ready", team)
	leaver.open("/links")
	leaver.Fill("Destination", dinner)
	leaver.Press("Shorten")
	personal := strings.TrimPrefix(leaver.URL(), leaver.console+"/links")

	colleague.open("/links")
	colleague.Press(team)
	colleague.reads(lunch)
	colleague.Lacks(dinner)

	leaver.Press("Your keys")
	leaver.Click("Scopes and expiry")
	leaver.Tick("links:read")
	leaver.Press("Add key")
	script := client{d: d, key: leaver.Within("#new-key").Text()}
	d.contract = loadContract(t, d.api.url)
	script.expect(http.StatusOK, "GET /links", nil)
	script.expect(http.StatusForbidden, "POST /links", object{"url": lunch})
	leaver.Press("Your keys")
	leaver.reads("links:read", "last used")

	admin := colleague
	admin.signIn(adminKey)
	admin.open("/accounts")
	admin.Press("Test User")
	admin.Fill("Tier", "standart")
	admin.Press("Save changes")
	admin.refused(admin.Browser, http.StatusUnprocessableEntity, "Tier", "standart", "standard")
	admin.Fill("Give the links to", "Test User2")
	admin.Fill("Why it ends", marked("Left"))
	admin.Press("End access")
	admin.reads("access has ended", "now belong to Test User2", marked("Left"))

	leaver.open("/links")
	leaver.isAt("/sign-in")
	script.expect(http.StatusUnauthorized, "GET /links", nil)
	leaver.signOn("/", first)
	leaver.ExpectStatus(http.StatusForbidden)
	leaver.reads("deactivated")
	d.visit(personal, http.StatusFound, dinner)

	colleague.signOn("/links"+personal, second)
	colleague.reads(dinner, "Transferred")
	colleague.Press("Transfer link")
	colleague.reads("The link now belongs to " + team)
}

func TestAStrangerShortensAndDeletesALinkInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_ANONYMOUS=true", "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_ANONYMOUS_LIMIT=3/h")
	u := newUser(t, d.api.url)
	shorten := func(url string) {
		u.Fill("Destination", url)
		testlog.Eventually(t, "the browser has done its work", func() bool {
			return strings.Contains(u.Text(), "Ready.")
		})
		u.Press("Shorten")
	}
	u.Open(d.api.url + "/")
	shorten("ftp://example.org/")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Destination", "ftp://example.org/", "http")
	shorten(lunch)
	key, path := u.Within("#new-key").Text(), strings.TrimPrefix(u.Within("#new-link").Text(), "https://s.example")
	d.visit(path, http.StatusFound, lunch)

	u.Press("Sign in, or manage a link")
	u.Fill("API key", key)
	u.Press("Sign in")
	u.isAt("/links" + path)
	u.Press("Delete link")
	d.visitChanged(path, http.StatusGone, "")

	// Those were the three requests that the address may make.
	v, _ := d.signIn("/console", adminKey)
	v.post(http.StatusTooManyRequests, "/sign-in", "form=sign-in&key="+key)
	u.open("/shorten")
	shorten(dinner)
	u.ExpectStatus(http.StatusTooManyRequests)
}
