package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"linkledger/internal/testing/testlog"
)

// A claimedUser is someone at mockoidc, whose token has these claims in place of the usual ones.
type claimedUser object

func (u claimedUser) ID() string { return "subject" }

func (u claimedUser) Userinfo([]string) ([]byte, error) { return []byte(`{"sub": "subject"}`), nil }

func (u claimedUser) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{
		"name": "Ada", "groups": []string{"staff"}, "email": "ada@example.org", "email_verified": true,
	}
	text, err := json.Marshal(usual)
	if err == nil {
		err = json.Unmarshal(text, &claims)
	}
	maps.Copy(claims, u)
	return claims, err
}

// A signOnSite is a deployment whose identity provider is mockoidc.
type signOnSite struct {
	*deployment
	provider *mockoidc.MockOIDC
}

func newSignOnSite(t *testing.T, env ...string) signOnSite {
	t.Parallel()
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = provider.Shutdown() })
	d := embedded(t, append(env,
		"LINKLEDGER_OIDC_ISSUER="+provider.Issuer(), "LINKLEDGER_OIDC_CLIENT_ID="+provider.ClientID,
		"LINKLEDGER_OIDC_CLIENT_SECRET="+provider.ClientSecret, "LINKLEDGER_OIDC_ROLES=staff=owner,trust=reviewer",
	)...)
	return signOnSite{d, provider}
}

// A homecoming is a browser that is on its way back from the provider.
type homecoming struct {
	visitor
	path string
}

func (s signOnSite) visitProvider(user claimedUser, next string) homecoming {
	s.t.Helper()
	v, _ := s.signIn("/console", adminKey)
	v.cookie = ""
	left := v.get(http.StatusSeeOther, "/sign-on?next="+url.QueryEscape(next))
	departure := left.Header.Get("Location")
	contains(s.t, departure, s.provider.AuthorizationEndpoint(), "code_challenge_method=S256", "nonce=", "state=")
	v.cookie = left.Cookies()[0].Name + "=" + left.Cookies()[0].Value
	s.provider.QueueUser(user)
	return homecoming{v, strings.TrimPrefix(get(s.t, departure).Header.Get("Location"), "https://s.example/console")}
}

func (s signOnSite) signOn(user claimedUser) visitor {
	s.t.Helper()
	back := s.visitProvider(user, "/")
	return back.keeping(back.get(http.StatusSeeOther, back.path))
}

func TestSingleSignOnRefusesWhatIsNotThisSignInsOwn(t *testing.T) {
	s := newSignOnSite(t)
	const badToken = "not valid for this service"
	for complaint, users := range map[string][]claimedUser{
		badToken: {
			{"iss": "https://elsewhere.example"}, {"aud": "another-client"}, {"nonce": "another"}, {"sub": ""},
			{"azp": "another-client"},
			{"exp": time.Now().Add(-time.Minute).Unix()},
		},
		"none of the groups": {{"groups": []string{"alumni"}}, {"groups": []string{}}},
		"more groups than": {{
			"_claim_names":   object{"groups": "src1"},
			"_claim_sources": object{"src1": object{"endpoint": "https://graph.example/groups"}},
		}},
	} {
		for _, user := range users {
			back := s.visitProvider(user, "/")
			contains(t, back.get(http.StatusForbidden, back.path).text, complaint, "API key")
		}
	}
	mine, theirs := s.visitProvider(nil, "/"), s.visitProvider(nil, "/")
	contains(t, mine.get(http.StatusForbidden, theirs.path).text, "did not begin in this browser")
	// With my own state, a stolen code still lacks its verifier.
	stolen, _ := url.Parse(theirs.path)
	own, _ := url.Parse(mine.path)
	swapped := strings.Replace(mine.path, own.Query().Get("code"), stolen.Query().Get("code"), 1)
	contains(t, mine.get(http.StatusForbidden, swapped).text, "did not accept")
	lacks(t, s.admin.current("/accounts").text, "Ada")
	testlog.Eventually(t, "the groups are logged", func() bool { return strings.Contains(s.api.text(), "alumni") })

	mine.get(http.StatusSeeOther, mine.path)
	contains(t, mine.get(http.StatusForbidden, mine.path).text, "may have been used already")
	for _, next := range []string{"https://elsewhere.example/", "//elsewhere.example/", "/../..//elsewhere.example"} {
		back := s.visitProvider(nil, next)
		if to := back.get(http.StatusSeeOther, back.path).Header.Get("Location"); !strings.HasPrefix(to, "/console/") ||
			strings.Contains(to, "..") {
			t.Errorf("the return address %s leads to %s", next, to)
		}
	}
}

func TestAPersonIsTheirSubjectAndTheirRolesFollowTheirGroups(t *testing.T) {
	s := newSignOnSite(t)
	type person struct {
		ID, Email string
		Roles     []string
	}
	people := func() []person { return as[page[person]](s.admin.current("/accounts?q=ada")).Items }
	first := s.signOn(nil)
	first.get(http.StatusForbidden, "/reports")
	s.signOn(claimedUser{"email": "new@example.org", "groups": "trust"})
	first.get(http.StatusOK, "/reports")
	s.signOn(claimedUser{"sub": "an impostor", "email_verified": false})
	found := people()
	if len(found) != 2 || found[0].Email != "ada@example.org" || found[1].Email != "" || len(found[0].Roles) != 1 {
		t.Fatalf("the people are %+v", found)
	}
	lacks(t, s.admin.current("/audit/log?limit=1000").text, "example.org", "an impostor")

	s.admin.expect(http.StatusOK, "POST /accounts/"+found[0].ID+"/deactivate", object{"reason": "Left"})
	first.get(http.StatusSeeOther, "/reports")
	back := s.visitProvider(nil, "/")
	contains(t, back.get(http.StatusForbidden, back.path).text, "deactivated")

	if err := s.provider.Shutdown(); err != nil {
		t.Fatal(err)
	}
	s.api.stop()
	s.startAPI()
	admin, _ := s.signIn("/console", adminKey)
	admin.get(http.StatusOK, "/accounts")
	contains(t, admin.get(http.StatusServiceUnavailable, "/sign-on").text, "sign in with an API key")
}

func TestOneAddressCannotHaveTheProviderAskedWithoutEnd(t *testing.T) {
	s := newSignOnSite(t, "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_FAILED_KEY_LIMIT=3/h")
	back := s.visitProvider(nil, "/")
	junk := strings.Replace(back.path, "code=", "code=junk", 1)
	for range 3 {
		back.get(http.StatusForbidden, junk)
	}
	for range 10 {
		back.get(http.StatusTooManyRequests, junk)
	}
	if asked := strings.Count(s.api.text(), "a single sign-on failed"); asked > 4 {
		t.Errorf("the provider was asked %d times", asked)
	}
	admin, _ := s.signIn("/console", adminKey)
	admin.get(http.StatusOK, "/accounts")
}
