package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"linkledger/internal/cli"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
)

func TestMain(m *testing.M) {
	// The completion script runs the program by its name. A test gives that name to this binary.
	if filepath.Base(os.Args[0]) == "linkledger" {
		os.Exit(cli.Main(os.Args, os.Stdout, os.Stderr))
	}
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// isolate keeps the developer's settings, saved keys and local server away from the tests. No folder can be under
// the null device, and a command that names no server fails before it connects.
func isolate() error {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "LINKLEDGER_") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "LINKLEDGER_DATA_DIR", "LINKLEDGER_SERVER"} {
		if err := os.Setenv(name, os.DevNull); err != nil {
			return err
		}
	}
	return nil
}

// A user runs commands in this process, and adds the same flags to each.
type user struct {
	t           *testing.T
	server, key string
}

type outcome struct {
	out, log string
	status   int
}

func (u user) withKey(key string) user {
	u.key = key
	return u
}

func (u user) try(args ...string) outcome {
	args = slices.Concat([]string{"linkledger"}, args)
	if u.server != "" {
		args = append(args, "--server="+u.server, "--key="+u.key)
	}
	var out, log strings.Builder
	status := cli.Main(args, &out, &log)
	return outcome{out: out.String(), log: log.String(), status: status}
}

// run runs a command that must succeed, and gives its output.
func (u user) run(args ...string) string {
	u.t.Helper()
	result := u.try(args...)
	if result.status != 0 {
		u.t.Fatalf("linkledger %s: %+v", strings.Join(args, " "), result)
	}
	return result.out
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return value
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func lacks(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("%q should not be in:\n%.3000s", unwanted, text)
	}
}

func TestHelpAndVersionSucceedAndAMissingArgumentIsStatus2(t *testing.T) {
	t.Parallel()
	u := user{t: t}
	contains(t, u.run("--version"), "linkledger ")
	contains(t, u.run(), "shorten")
	if help := u.try("shorten", "--help"); help.status != 0 || help.log != "" || help.out == "" {
		t.Errorf("help for a command that needs an argument: %+v", help)
	}
	if got := u.try("shorten"); got.status != 2 {
		t.Errorf("a missing argument: %+v", got)
	}
}

func TestACommandThatNamesNoServerReachesNone(t *testing.T) {
	t.Parallel()
	contains(t, user{t: t}.try("links").log, "--server must begin with http")
}
