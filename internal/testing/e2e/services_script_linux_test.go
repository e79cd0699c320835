package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A servicesFolder is where scripts/services keeps a stack.
type servicesFolder struct {
	t   *testing.T
	dir string
}

// try runs a command of the script. It is never interrupted, so that it also works in a clean-up.
func (f servicesFolder) try(command string, options ...string) (output string, err error) {
	args := append([]string{command, f.dir}, options...)
	text, err := exec.CommandContext(context.Background(), "../../../scripts/services", args...).CombinedOutput()
	return string(text), err
}

func (f servicesFolder) run(command string, options ...string) (output string) {
	f.t.Helper()
	output, err := f.try(command, options...)
	if err != nil {
		f.t.Fatalf("scripts/services %s: %v\n%s", command, err, output)
	}
	return output
}

func (f servicesFolder) expectRefusal(command, cause string) {
	f.t.Helper()
	if output, err := f.try(command); err == nil || !strings.Contains(output, cause) {
		f.t.Fatalf("scripts/services %s = %v, want a refusal with %q:\n%s", command, err, cause, output)
	}
}

func (f servicesFolder) read(path ...string) string {
	f.t.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, filepath.Join(path...)))
	if err != nil {
		f.t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

// settings are what a shell has after it reads the file env.
func (f servicesFolder) settings() []string {
	f.t.Helper()
	shell := exec.CommandContext(f.t.Context(), "bash", "-c", ". ./env && env | grep ^LINKLEDGER_")
	shell.Dir = f.dir
	shell.Env = []string{"PATH=" + os.Getenv("PATH")}
	output, err := shell.Output()
	if err != nil {
		f.t.Fatal(err)
	}
	return strings.Fields(string(output))
}

// kill returns once the server has ended.
func (f servicesFolder) kill(server string) {
	f.t.Helper()
	pid, err := strconv.Atoi(f.read(server, "pid"))
	if err == nil {
		err = syscall.Kill(pid, syscall.SIGKILL)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	testlog.Eventually(f.t, server+" has ended", func() bool { return hasEnded(strconv.Itoa(pid)) })
}

// hasEnded is also true of a process that its parent has not yet waited for.
func hasEnded(pid string) bool {
	status, err := os.ReadFile(filepath.Join("/proc", pid, "status"))
	return err != nil || strings.Contains(string(status), "State:\tZ")
}

// expectStandby asks the server itself.
func (f servicesFolder) expectStandby(server string) {
	f.t.Helper()
	url := "postgres://postgres:" + f.read(server, "password") + "@127.0.0.1:" + f.read(server, "port") + "/postgres"
	services.Exec(f.t, url, "DO $$ BEGIN ASSERT pg_is_in_recovery(), 'it is a primary'; END $$")
}

func TestServicesScriptFailsOverAndKeepsLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("starts fifteen servers")
	}
	t.Parallel()
	f := servicesFolder{t: t, dir: t.TempDir()}
	t.Cleanup(func() { f.run("down") })
	f.expectRefusal("promote", "holds no highly available stack")
	f.run("up", "--ha")
	f.expectRefusal("up", "Add --ha")

	d := embedded(t, f.settings()...)
	var aliases []string
	createAndVisitAll := func(alias string) {
		t.Helper()
		testlog.Eventually(t, alias+" is created", func() bool {
			body := object{"url": "https://example.org/" + alias, "alias": alias}
			got := d.admin.call("POST /links", body, "Idempotency-Key", "create-"+alias)
			return got.StatusCode == http.StatusCreated
		})
		aliases = append(aliases, alias)
		for _, alias := range aliases {
			d.awaitVisit("/"+alias, http.StatusFound, "https://example.org/"+alias)
		}
	}
	createAndVisitAll("before")

	// The standby that is gone could be the only one with an acknowledged commit.
	f.kill("postgres-3")
	createAndVisitAll("one-standby")
	f.expectRefusal("promote", "postgres-3 is not running")
	f.run("up", "--ha")

	oldPrimary := f.read("postgres-1", "pid")
	f.run("promote")
	if !hasEnded(oldPrimary) {
		t.Error("the old primary still runs")
	}
	createAndVisitAll("promoted")
	f.run("up", "--ha")
	f.expectStandby("postgres-1")

	d.api.stop()
	pids := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(f.dir, "*", "pid")) // The pattern is well formed.
	for _, file := range files {
		server := filepath.Base(filepath.Dir(file))
		pids[server] = f.read(server, "pid")
	}
	if len(pids) != 15 {
		t.Errorf("the servers are %v, want 15", pids)
	}
	f.run("down")
	for server, pid := range pids {
		if !hasEnded(pid) {
			t.Errorf("%s still runs", server)
		}
	}

	f.run("up", "--ha")
	f.expectStandby("postgres-1")
	d = embedded(t, f.settings()...)
	createAndVisitAll("restarted")
}
