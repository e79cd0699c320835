package services

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

// runUntilTheEnd starts a server that logs to standard error, and waits until it listens at an address.
// The end of the test kills it, and shows the end of its log if the test has failed.
func runUntilTheEnd(t testing.TB, name, address, program string, args ...string) {
	t.Helper()
	var log strings.Builder
	//nolint:gosec // The developer's own setting.
	command := exec.CommandContext(context.Background(), program, args...)
	command.Stderr = &log
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if t.Failed() {
			t.Logf("the end of %s's log:\n%s", name, log.String()[max(0, log.Len()-2000):])
		}
	})
	testlog.Eventually(t, name+" is up", func() bool { return listening(t, address) })
}
