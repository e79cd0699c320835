// Package testservices gives tests real servers on loopback. Under -short a test that asks for
// one is skipped; otherwise a missing server fails it. `make test` provides them.
package testservices

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"testing"
)

func setting(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a real server, which -short leaves out")
	}
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set. Run `make test`, or see docs/development.md; `go test -short` needs no servers.", name)
	}
	return value
}

// freeAddress picks a port below the range that the system hands out, so that
// no outgoing connection takes it while its server is down for a test.
func freeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprint("127.0.0.1:", 10_000+rand.N(20_000)) //nolint:gosec // A port needs no secrecy.
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil {
			check(t, listener.Close())
			return address
		}
	}
	t.Fatal("found no free port")
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listening(t testing.TB, address string) bool {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	return err == nil && conn.Close() == nil
}
