package edge_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions/edge"
	"linkledger/internal/testing/testlog"
)

func change(t *testing.T, code domain.Code, events ...domain.Event) []eventstore.Record {
	return testlog.Encode(t, eventstore.LinkStream(code), 0, events...)
}

func purge(t *testing.T, address string, records ...[]eventstore.Record) error {
	t.Helper()
	react, err := edge.Purger(address)
	if err != nil {
		t.Fatal(err)
	}
	return react(t.Context(), slices.Concat(records...))
}

func TestEachChangedLinkIsPurgedOnce(t *testing.T) {
	for path, want := range map[string]string{
		"":                       "/CODE",
		"/":                      "/CODE",
		"/purge/?token=t":        "/purge/CODE?token=t",
		"/k/link-{code}?{code}=": "/k/link-CODE?CODE=",
	} {
		var mu sync.Mutex
		var got []string
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			user, password, _ := r.BasicAuth()
			got = append(
				got, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Surrogate-Key"), user, password}, " "),
			)
		}))
		err := purge(t, "http://cdn:p%40ss@"+server.Listener.Addr().String()+path,
			change(t, "new", testlog.Created("new")),
			change(t, "a", domain.LinkDisabled{}, testlog.Blocked()),
			testlog.Encode(t, eventstore.AccountStream("shop"), 0, domain.KeyRevoked{}),
			change(t, "b", domain.LinkDeleted{}))
		server.Close()
		line := "PURGE " + want + " link-CODE cdn p@ss"
		slices.Sort(
			got,
		)
		if err != nil ||
			!slices.Equal(got, []string{strings.ReplaceAll(line, "CODE", "a"), strings.ReplaceAll(line, "CODE", "b")}) {
			t.Errorf("%q gave %q, %v", path, got, err)
		}
	}
}

func TestWhichAnswersAreSuccess(t *testing.T) {
	for status, success := range map[int]bool{200: true, 204: true, 404: true, 307: false, 403: false, 503: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/a" {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(status)
			}
		}))
		if err := purge(t, server.URL, change(t, "a", testlog.Blocked())); (err == nil) != success {
			t.Errorf("%d gave %v", status, err)
		}
		server.Close()
	}
}

func TestNoErrorRepeatsTheAddress(t *testing.T) {
	for _, address := range []string{
		"", "hidden", "ftp://127.0.0.1/hidden", "http:///hidden",
		"http://u:hidden@127.0.0.1:port/", "http://127.0.0.1/%hidden",
	} {
		if _, err := edge.Purger(address); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%q gave %v", address, err)
		}
	}
	server := httptest.NewServer(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	)
	defer server.Close()
	err := purge(
		t, fmt.Sprintf("http://hidden:hidden@%s/hidden", server.Listener.Addr()), change(t, "a", testlog.Blocked()),
	)
	if err == nil || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}
