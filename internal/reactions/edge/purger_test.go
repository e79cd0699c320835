package edge_test

import (
	"context"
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
	react, err := edge.Purger(address, shortURLs)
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
		if _, err := edge.Purger(address, shortURLs); err == nil || strings.Contains(err.Error(), "hidden") {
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

func shortURLs(context.Context) (domain.ShortURLs, error) {
	ours, err := domain.NewShortURLs("https://s.example/go")
	bolt := domain.ShortDomain{Name: "bolt", Hosts: []domain.ShortHost{"bolt.example", "www.bolt.example"}}
	return ours.With(domain.ShortDomains{List: []domain.ShortDomain{bolt}}), err
}

func TestAPurgeNamesTheLinksHostsAndPath(t *testing.T) {
	for path, want := range map[string][]string{
		"/go": {
			"CACHE /go/docs/%C3%BC link-~docs~2F~C3~BC",
			"bolt.example /sale link-bolt~sale",
			"www.bolt.example /sale link-bolt~sale",
		},
		"/k/{code}": {"CACHE /k/bolt~sale link-bolt~sale", "CACHE /k/~docs~2F~C3~BC link-~docs~2F~C3~BC"},
	} {
		var mu sync.Mutex
		var got []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			host := r.Host
			if strings.HasPrefix(host, "127.0.0.1:") {
				host = "CACHE"
			} else if host == "www.bolt.example" {
				w.WriteHeader(http.StatusMisdirectedRequest)
			}
			got = append(got, host+" "+r.RequestURI+" "+r.Header.Get("Surrogate-Key"))
		}))
		err := purge(t, server.URL+path,
			change(t, "bolt~sale", testlog.Blocked()), change(t, "~docs~2F~C3~BC", testlog.Blocked()))
		server.Close()
		slices.Sort(got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v", path, got, err)
		}
	}
}
