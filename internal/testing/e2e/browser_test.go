package e2e

import (
	"strings"
	"testing"

	"linkledger/internal/testing/browser"
)

// The browser follows only the console's redirects to its own pages. It never opens a link that redirects.

// markup would run a script, or add an element, wherever it was not kept as text. It is short enough for a tag.
const markup = `"'></textarea><img src=x onerror=alert(1)><b id=typed>`

// marked gives markup that can be told from that of other fields.
func marked(field string) string { return field + markup }

// A user is a browser at one server's console.
type user struct {
	*browser.Browser
	t       *testing.T
	console string
}

func newUser(t *testing.T, serverURL string) user {
	t.Helper()
	return user{Browser: browser.Start(t), t: t, console: serverURL + "/console"}
}

func (u user) open(path string) {
	u.t.Helper()
	u.Open(u.console + path)
}

func (u user) signIn(key string) {
	u.t.Helper()
	u.ClearCookies()
	u.open("/")
	u.Fill("API key", key)
	u.Press("Sign in")
	u.Shows("Sign out")
}

// reads expects texts on the page, and that nothing typed has become part of the page itself.
func (u user) reads(texts ...string) {
	u.t.Helper()
	u.Shows(texts...)
	var elements int
	if u.Eval(`document.querySelectorAll("#typed, [onerror]").length`, &elements); elements > 0 {
		u.t.Errorf("typed markup became %d elements of %s", elements, u.URL())
	}
}

// refused expects a form to have come back with an error beside a field, and with what was typed in it.
func (u user) refused(form *browser.Browser, status int, label, typed, complaint string) {
	u.t.Helper()
	u.ExpectStatus(status)
	if got := form.Value(label); got != typed {
		u.t.Errorf("%s holds %q, want %q", label, got, typed)
	}
	contains(u.t, form.ErrorBeside(label), complaint)
	u.reads()
}

func (u user) isAt(path string) {
	u.t.Helper()
	if got, _, _ := strings.Cut(u.URL(), "?"); got != u.console+path {
		u.t.Errorf("the browser is at %s, want %s", u.URL(), u.console+path)
	}
}

// linksTo counts the page's links and images that lead to a host.
func (u user) linksTo(host string) (count int) {
	u.t.Helper()
	script := `[...document.querySelectorAll("[href], [src]")]` +
		`.filter(e => new URL(e.href ?? e.src).host === "` + host + `").length`
	u.Eval(script, &count)
	return count
}
