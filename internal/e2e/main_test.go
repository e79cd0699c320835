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

// binary is the program under test.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "linkledger-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "linkledger")
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", binary)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build.Args = append(build.Args, "-race")
	}
	build.Args = append(build.Args, "linkledger")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the binary: %v\n%s", err, output))
	}
	m.Run()
}
