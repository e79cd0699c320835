package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
)

// stub gives a user whose server is a handler, which may give answers that the real API would not.
func stub(t *testing.T, handler http.HandlerFunc) user {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return user{t: t, server: server.URL, key: "key"}
}

// The hash stored for an idempotency key tells an empty field from an absent one. If one of these bodies changed, a
// command repeated after an upgrade would be refused as another request.
func TestPostsKeepTheFieldsThatTheirHashesCover(t *testing.T) {
	t.Parallel()
	sent := make(chan string, 1)
	u := stub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, `{"id":"1d","linkRevision":3}`)
			return
		}
		body, _ := io.ReadAll(r.Body)
		sent <- string(body)
		fmt.Fprint(w, "{}")
	})
	for command, want := range map[string]string{
		"links disable menu":               `{"reason":""}`,
		"links block menu --reason=r":      `{"reason":"r","note":"","ground":"policy"}`,
		"links unblock menu --reason=r":    `{"reason":"r","blockId":null,"all":false}`,
		"accounts create Shop":             `{"name":"Shop","roles":["owner"],"tier":"","reason":""}`,
		"accounts add-key me":              `{"label":"","reason":""}`,
		"accounts reinstate shop":          `{"reason":""}`,
		"reports file menu --reason=r":     `{"link":"menu","reason":"r","contact":""}`,
		"reports dismiss 1d":               `{"outcome":"dismissed","all":false,"reason":"","revision":3}`,
		"appeals file menu --statement=s":  `{"statement":"s","blockId":null}`,
		"appeals reject id":                `{"outcome":"rejected","reason":""}`,
		"appeals uphold id --all":          `{"outcome":"upheld","reason":"","all":true}`,
		"sweeps undo id --reason=r":        `{"reason":"r"}`,
		"rules add a.example --reason=r":   `{"domain":"a.example","reason":"r"}`,
		"rules add a.example/b --reason=r": `{"urlPrefix":"a.example/b","reason":"r"}`,
		"webhooks add address":             `{"url":"address","topics":null,"reason":""}`,
		"webhooks resume":                  `{"reason":""}`,
		"audit change-key --reason=r":      `{"reason":"r"}`,
		"audit acknowledge --reason=r":     `{"reason":"r"}`,

		"reports block 1d --reason=r": `{"outcome":"blocked","all":false,"reason":"r","note":"","ground":"policy",` +
			`"revision":3}`,
		"sweeps start --account=admin --reason=r --yes": `{"domain":"","account":"admin","reason":"r","note":"",` +
			`"ground":"policy","dryRun":false}`,
	} {
		u.run(strings.Fields(command)...)
		if got := <-sent; !reflect.DeepEqual(decode[any](t, got), decode[any](t, want)) {
			t.Errorf("%s sent %s, want %s", command, got, want)
		}
	}
}

func TestJSONJoinsPagesAndKeepsFieldsThatThisReleaseDoesNotKnow(t *testing.T) {
	t.Parallel()
	u := stub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("cursor") == "" {
			fmt.Fprint(w, `{"items":[{"new":"<1>","code":"a"}],"nextCursor":"next","clickTotals":"stale"}`)
			return
		}
		fmt.Fprint(w, `{"items":[{"code":"b"}],"nextCursor":null}`)
	})
	const want = `{"items":[{"new":"<1>","code":"a"},{"code":"b"}],"nextCursor":null,"clickTotals":"stale"}`
	if got := strings.Join(strings.Fields(u.run("links", "--json")), ""); got != want {
		t.Errorf("got %s", got)
	}
	contains(t, u.try("links").log, "figures may be low")
	contains(t, u.try("links", "--limit=1").log, "There are more")
}

func TestARedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	u := stub(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	got := u.try("links")
	contains(t, got.log, "302 Found", "check --server")
	if got.status != 1 || requests.Load() != 1 {
		t.Errorf("after %d requests: %+v", requests.Load(), got)
	}
}

func TestACommandThatCannotBeRepeatedRefusesAnIdempotencyKey(t *testing.T) {
	t.Parallel()
	u := stub(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s %s was sent", r.Method, r.URL) })
	for _, command := range []string{"links edit menu --title=Lunch", "links delete menu", "rules remove id"} {
		contains(t, u.try(strings.Fields(command+" --idempotency-key=k")...).log, "takes no --idempotency-key")
	}
}
