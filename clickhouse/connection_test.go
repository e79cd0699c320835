package clickhouse

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/internal/testing/services"
)

func TestTheTestsUserCannotReadOutsideItsDatabase(t *testing.T) {
	t.Parallel()
	db, _ := start(t)
	_, err := db.texts(t.Context(), "SELECT name FROM system.parts")
	if err == nil || !strings.Contains(err.Error(), "Not enough privileges") {
		t.Errorf("reading system.parts gave %v", err)
	}
}

// behindTLS starts a server with a proxy in front, whose certificate nobody has signed, and gives its https:// URL.
func behindTLS(t *testing.T) string {
	t.Helper()
	server := services.StartClickHouse(t)
	plain, err := url.Parse(server.HTTP)
	check(t, err)
	proxy := httptest.NewUnstartedServer(withWholeRequests(httputil.NewSingleHostReverseProxy(plain)))
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0)
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	address, err := url.Parse(server.URL)
	check(t, err)
	address.Scheme = "https"
	address.Host = proxy.Listener.Addr().String()
	return address.String()
}

// withWholeRequests reads each body before a proxy sends it on. Otherwise net/http closes the body when the answer
// begins, and a proxy that has not quite finished reading it drops the connection in the middle of that answer.
func withWholeRequests(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		forwarded := r.Clone(r.Context())
		forwarded.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, forwarded)
	})
}

func TestContractOverHTTPS(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) clicks.Store { return open(t, behindTLS(t)+"?skip_verify=true") })
}

func TestAnUntrustedCertificateIsNamed(t *testing.T) {
	t.Parallel()
	_, err := open(t, behindTLS(t)).Boundary(t.Context())
	if err == nil || !strings.Contains(err.Error(), "certificate") || strings.Contains(err.Error(), "PASSWORD") {
		t.Errorf("Boundary gave %v", err)
	}
}

func TestTheLowestVersion(t *testing.T) {
	for version, tooOld := range map[string]bool{
		"18.16.1": true, "23.12.6.19": true, "24.1.8.22": true,
		"24.2.1.2248": false, "24.10.1.1": false, "25.1.1": false,
	} {
		if err := checkVersion(version); errors.Is(err, ErrTooOld) != tooOld {
			t.Errorf("version %s gave %v", version, err)
		}
	}
}
