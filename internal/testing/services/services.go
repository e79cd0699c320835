// Package services gives tests real servers on loopback. Under -short a test that asks for
// one is skipped; otherwise a missing server fails it. `make test` provides them.
package services

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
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

// FreeAddress reserves a port for the rest of the test, even while its server is down. It is below the range
// that the system gives to outgoing connections, and a lock file keeps it from every other test process.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		port := 10_000 + rand.N(2000) //nolint:gosec // A port needs no secrecy.
		address, lock := fmt.Sprint("127.0.0.1:", port), flock.New(filepath.Join(portLocks(t), fmt.Sprint(port)))
		// It dials, since a listener opened only to try the port could linger in a child that another test is just
		// starting.
		if reserved, _ := lock.TryLock(); reserved && !listening(t, address) {
			t.Cleanup(func() { check(t, lock.Close()) })
			return address
		}
		check(t, lock.Close())
	}
	t.Fatal("found no free port")
	return ""
}

func portLocks(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(os.TempDir(), fmt.Sprint("linkledger-test-ports-", os.Getuid()))
	check(t, os.MkdirAll(dir, 0o700))
	return dir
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
