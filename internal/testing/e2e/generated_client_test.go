package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/oapi-codegen/runtime" // so that go.mod keeps what the generated client needs
)

func TestAGeneratedClientDoesTheMainJob(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the generator and a client, which -short leaves out")
	}
	t.Parallel()
	d := embedded(t, "LINKLEDGER_WEBHOOK_PRIVATE_NETWORKS=127.0.0.1")

	// The client is a module of its own, with our versions of the generator and its libraries.
	dir := t.TempDir()
	write := func(name string, text []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"../../../go.mod", "../../../go.sum", "testdata/client/job_test.go"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		write(filepath.Base(path), text)
	}
	write("openapi.json", []byte(get(t, d.api.url+"/api/openapi.json").text))

	runGo := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "LINKLEDGER_URL="+d.api.url, "LINKLEDGER_KEY="+adminKey)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	runGo("tool", "oapi-codegen", "-generate", "types,client", "-package", "client", "-o", "client.go", "openapi.json")
	// Optimising so much code would take longer than all the rest.
	contains(t, runGo("test", "-v", "-vet=off", "-count=1", "-gcflags=-N -l -dwarf=false"), "--- PASS: TestTheMainJob")
}
