package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// newTerminal gives the two ends of a pseudo-terminal: what a program writes to the second can be read from the first.
func newTerminal(t *testing.T) (screen, device *os.File) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	if err := unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err != nil {
		t.Fatal(err)
	}
	device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	return screen, device
}

// tryInto runs a command to its end, with a file as its standard output.
func (m machine) tryInto(out *os.File, args ...string) outcome {
	var log strings.Builder
	cmd := m.command(m.t.Context(), args)
	cmd.Stdout = out
	cmd.Stderr = &log
	_ = cmd.Run() // The exit status tells.
	return outcome{log: log.String(), status: cmd.ProcessState.ExitCode()}
}

func TestTheFirstAdminKeyIsShownOnATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	screen, device := newTerminal(t)
	serve := m.command(t.Context(), []string{"serve", "--listen=127.0.0.1:0", "--data-dir=data"})
	serve.Stdout = device
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() }) // The end of the test's context kills it.

	// With the server holding the only copy of the device, reading ends if the server does.
	_ = device.Close()
	lines := bufio.NewScanner(screen)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "Admin key:") {
			break
		}
	}
	key, err := os.ReadFile(filepath.Join(m.dir, "data", "admin-key"))
	if err != nil {
		t.Fatal(err)
	}
	contains(t, lines.Text(), "Admin key: "+strings.TrimSpace(string(key)))
}

func TestACommandFailsIfItsOutputIsLost(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)
	fullDisk, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = fullDisk.Close() })
	reader, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = closedPipe.Close() })
	_ = reader.Close()

	commands := []string{
		"accounts create Shop", "accounts add-key admin", "accounts add-key admin --json", "shorten " + lunch,
		"export", "completion bash", "--version", "--help",
	}
	for cause, out := range map[string]*os.File{"no space left": fullDisk, "broken pipe": closedPipe} {
		for _, command := range commands {
			got := cli.tryInto(out, strings.Fields(command)...)
			if got.status != 1 || !strings.Contains(got.log, cause) || !strings.Contains(got.log, "must be replaced") {
				t.Errorf("%s, with %s: %+v", command, cause, got)
			}
			lacks(t, got.log, "ll_")
		}
	}
}
