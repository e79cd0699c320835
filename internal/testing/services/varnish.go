package services

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"linkledger/internal/testing/testlog"
)

// A Varnish is a cache of one test's own, configured as operators are told to.
type Varnish struct {
	URL string

	t       testing.TB
	program string
	address string
}

// NewVarnish chooses an address but starts nothing, since the cache and its back end must each be told of the other.
func NewVarnish(t testing.TB) *Varnish {
	t.Helper()
	v := &Varnish{t: t, program: setting(t, "LINKLEDGER_TEST_VARNISHD"), address: FreeAddress(t)}
	v.URL = "http://" + v.address
	return v
}

// Start starts the cache in front of a server, and stops it when the test ends.
// Each parameter is a NAME=VALUE for varnishd, besides those that the example asks for.
func (v *Varnish) Start(backendURL string, parameters ...string) {
	v.t.Helper()
	dir := v.t.TempDir()
	vcl := filepath.Join(dir, "linkledger.vcl")
	example := ExampleVCL(v.t, strings.TrimPrefix(backendURL, "http://"))
	check(v.t, os.WriteFile(vcl, []byte(example), 0o600))
	log, err := os.Create(filepath.Join(dir, "log")) //nolint:gosec // The test's own folder.
	check(v.t, err)
	defer log.Close() //nolint:errcheck // Only the server writes to it.

	//nolint:gosec // The developer's own setting.
	command := exec.CommandContext(context.Background(), v.program,
		"-F", "-j", "none", "-T", "none", "-a", v.address, "-f", vcl, "-n", filepath.Join(dir, "work"),
		"-s", "malloc,16m", "-p", "vsl_space=1m", "-p", "thread_pool_min=10",
	)
	for _, asked := range regexp.MustCompile(`varnishd -p (\S+)`).FindAllStringSubmatch(example, -1) {
		command.Args = append(command.Args, "-p", asked[1])
	}
	for _, parameter := range parameters {
		command.Args = append(command.Args, "-p", parameter)
	}
	command.Stdout, command.Stderr = log, log
	check(v.t, command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	v.t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // Killed, it could not stop its child.
		<-exited
	})

	// The log, unlike an open port, cannot be another server's.
	testlog.Eventually(v.t, "Varnish is up", func() bool {
		text, err := os.ReadFile(log.Name())
		check(v.t, err)
		select {
		case <-exited:
			v.t.Fatalf("Varnish did not start:\n%s", text)
		default:
		}
		return strings.Contains(string(text), "Child starts") && listening(v.t, v.address)
	})
}

// ExampleVCL gives the documented configuration, with another back end.
func ExampleVCL(t testing.TB, backend string) string {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	check(t, err)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(string(module)), "docs", "examples", "linkledger.vcl"))
	check(t, err)
	before, after, found := strings.Cut(string(text), `"127.0.0.1:8080"`)
	if !found {
		t.Fatal("the example VCL no longer names its back end as expected")
	}
	return before + strconv.Quote(backend) + after
}
