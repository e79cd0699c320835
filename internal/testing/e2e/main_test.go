// Package e2e tests the built binary, as its users meet it. No test follows a
// redirect or contacts a destination, and every server listens on loopback.
package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	_ "linkledger/internal/cli" // so that go test's cache knows that these tests depend on the whole program
)

// binary is the program as it is shipped. watchedBinary is the same with the race detector, if the tests have it.
// That one is several times slower, so it runs only where it sees most: in servers that have every role.
var binary, watchedBinary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "linkledger-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = build(filepath.Join(dir, "linkledger"), "CGO_ENABLED=0")
	watchedBinary = binary
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		watchedBinary = build(filepath.Join(dir, "linkledger-race"), "CGO_ENABLED=1", "-race")
	}
	m.Run()
}

func build(path, cgo string, flags ...string) string {
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", path}, flags, []string{"linkledger"})
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Env = append(os.Environ(), cgo)
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the binary: %v\n%s", err, output))
	}
	return path
}
