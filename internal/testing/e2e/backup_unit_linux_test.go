package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"linkledger/internal/testing/testlog"
)

// dynamicUID is in the range from which systemd picks. As there, it has no home and no entry in /etc/passwd.
const dynamicUID = 61234

// A unit is the settings of an example systemd unit, for a machine whose /var/lib and /usr/local are one folder.
type unit map[string]string

func readUnit(t *testing.T, name, root string) unit {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(checkout, "docs", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	expand := strings.NewReplacer("%%", "%", "$$", "$", "%S", root, "/usr/local", root)
	settings := unit{}
	for line := range strings.Lines(expand.Replace(string(content))) {
		if key, value, found := strings.Cut(strings.TrimSpace(line), "="); found {
			settings[key] = value
		}
	}
	return settings
}

// command prepares the unit's folders and command as systemd would. Only root can run it as another user.
func (u unit) command(ctx context.Context, t *testing.T, root string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", "umask "+u["UMask"]+"; exec "+u["ExecStart"])
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", u["Environment"], "LINKLEDGER_LISTEN=127.0.0.1:0"}
	uid := os.Getuid()
	if uid == 0 {
		uid = dynamicUID
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: dynamicUID, Gid: dynamicUID}}
	}
	for name := range strings.FieldsSeq(u["StateDirectory"]) {
		dir := filepath.Join(root, name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.Chown(dir, uid, -1); err != nil {
			t.Fatal(err)
		}
	}
	return cmd
}

func TestTheBackupUnitSavesWhatTheServersUnitServes(t *testing.T) {
	t.Parallel()
	root, err := os.MkdirTemp("/tmp", "linkledger-units") //nolint:usetesting // Another user must be able to reach it.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	tool(t, root, nil, "install", "-D", "-m", "755", binary, "bin/linkledger")
	tool(t, root, nil, "chmod", "755", ".", "bin")
	server := readUnit(t, "linkledger.service", root)
	backup := readUnit(t, "linkledger-backup.service", root)
	shared := []string{"User", "DynamicUser", "Environment", "EnvironmentFile", "StateDirectoryMode", "UMask"}
	for _, key := range shared {
		if server[key] == "" || server[key] != backup[key] {
			t.Errorf("%s is %q for the server and %q for the backup", key, server[key], backup[key])
		}
	}

	serving := &process{t: t, cmd: server.command(t.Context(), t, root)}
	serving.cmd.Stdout = serving
	serving.cmd.Stderr = serving
	if err := serving.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serving.cmd.Wait() }) // The end of the test's context kills it.
	testlog.Eventually(t, "the server is up", func() bool { return strings.Contains(serving.text(), "Admin key: in ") })
	for range 2 {
		output, err := backup.command(t.Context(), t, root).CombinedOutput()
		if err != nil {
			t.Fatalf("the backup failed: %v\n%s", err, output)
		}
		lacks(t, string(output), "\r")
	}

	folder := filepath.Join(root, "linkledger-backups")
	expectPrivate(t, folder, ".gz")
	saved, err := filepath.Glob(filepath.Join(folder, "[1-7].gz"))
	if err != nil || len(saved) == 0 {
		t.Fatalf("found the backups %v: %v", saved, err)
	}
	contains(t, newMachine(t).run("restore", saved[0]), "Restored")
}

func TestABackupGoesToStandardOutputUnlessThatIsATerminal(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	piped := d.try("backup", "-")
	contains(t, piped.log, "Wrote standard output")
	if _, err := os.Stat(filepath.Join(d.dir, "-")); piped.status != 0 || err == nil {
		t.Errorf("exit status %d, and looking for a file named - gave %v", piped.status, err)
	}
	restored := newDeployment(t, nil)
	restored.run("restore", restored.write("piped.gz", piped.out))
	restored.startAPI()
	restored.visit("/menu", http.StatusFound, lunch)

	_, terminal := newTerminal(t)
	if got := d.tryInto(terminal, "backup", "-"); got.status != 1 || !strings.Contains(got.log, "terminal") {
		t.Errorf("on a terminal: %+v", got)
	}
}
