package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
)

// A recorder keeps the errors that would have failed a test.
type recorder struct {
	testing.TB
	errors string
}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format+"\n", args...) }

func TestFaultsFailTheTestAtItsEnd(t *testing.T) {
	faults := []struct{ page, want string }{
		{`<script>console.error("one")</script>`, `console error: "one"`},
		{`<script>console.warn("two")</script>`, `console warning: "two"`},
		{`<script>throw new Error("three")</script>`, "Uncaught Error: three"},
		{`<script>alert("four")</script>`, "alert dialog: four"},
		{`<img src="/lost.png">`, "/lost.png"},
		{
			`<meta http-equiv="Content-Security-Policy" content="style-src 'none'"><p style="color: red">`,
			"Content Security Policy",
		},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil {
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, head)
			return
		}
		fmt.Fprint(w, head, faults[i].page)
	}))
	defer server.Close()

	var got recorder
	ran := false
	t.Run("browse", func(t *testing.T) {
		got.TB = t
		b := Start(&got)
		for i := range faults {
			b.Open(fmt.Sprint(server.URL, "/", i))
		}
		b.Open(server.URL + "/expected")
		b.ExpectStatus(404)
		b.Open(server.URL + "/surprise")
		ran = true
	})
	if !ran {
		t.Skip("the browser did not run")
	}
	for _, fault := range faults {
		if !strings.Contains(got.errors, fault.want) {
			t.Errorf("no fault says %q:\n%s", fault.want, got.errors)
		}
	}
	if !strings.Contains(got.errors, "/surprise answered 404") || strings.Contains(got.errors, "/expected") {
		t.Errorf("only the status that was not expected should be a fault:\n%s", got.errors)
	}
}

// The event is made up, so that no request is sent.
func TestARequestToAnotherHostIsAFault(t *testing.T) {
	for address, want := range map[string]int{"https://example.org/a.js": 1, "http://127.0.0.1:1/": 0, "data:,": 0} {
		w := newWatcher()
		w.see(&network.EventRequestWillBeSent{Request: &network.Request{URL: address}})
		equal(t, len(w.faults()), want)
	}
}
