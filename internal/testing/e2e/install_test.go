package e2e

import (
	"debug/elf"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const checkout = "../../.."

func TestTheLinuxArchiveServesALink(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("builds a Linux archive")
	}
	t.Parallel()
	dir := t.TempDir()
	// With -trimpath, every dependency would be compiled again, and not come from the cache that TestMain filled.
	platforms := "PLATFORMS=linux/" + runtime.GOARCH
	tool(t, checkout, nil, "make", "dist", "DIST_DIR="+dir, "DIST_FLAGS=", platforms, "VERSION=v1.2.3")
	name := "linkledger_v1.2.3_linux_" + runtime.GOARCH
	contains(t, tool(t, dir, nil, "sha256sum", "--strict", "-c", "SHA256SUMS"), name+".tar.gz")
	tool(t, dir, nil, "tar", "-xzf", name+".tar.gz")
	for _, file := range []string{
		"LICENSE", "README.md", "docs/installing.md", "docs/examples/linkledger.service",
		"docs/examples/linkledger-backup.service", "docs/examples/linkledger-backup.timer",
		"completions/linkledger.bash", "completions/_linkledger", "completions/linkledger.fish",
	} {
		if info, err := os.Stat(filepath.Join(dir, name, file)); err != nil || info.Size() == 0 {
			t.Errorf("%s is missing from the archive, or empty", file)
		}
	}

	program := filepath.Join(dir, name, "linkledger")
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // It is only read.
	isDynamic := func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }
	if slices.ContainsFunc(file.Progs, isDynamic) {
		t.Error("the binary is not static")
	}
	if file.Section(".symtab") != nil {
		t.Error("the binary is not stripped")
	}
	contains(t, tool(t, dir, nil, program, "--version"), "linkledger v1.2.3\n")
	expectToServeALink(t, program)
}

func TestGoInstallInACloneServesALink(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the program again")
	}
	t.Parallel()
	origin, clone, bin := t.TempDir(), t.TempDir(), t.TempDir()
	// The developer's own settings could ignore more files, or ask to sign the commit.
	git := func(dir string, args ...string) string {
		t.Helper()
		return tool(t, dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "XDG_CONFIG_HOME=" + bin}, "git", args...)
	}
	// A scratch repository holds the code as it is now, less what .gitignore names. The checkout need not have a .git.
	git(origin, "init", "--bare")
	scratch := []string{
		"--git-dir=" + origin,
		"--work-tree=.",
		"-c",
		"user.name=Test",
		"-c",
		"user.email=test@example.org",
	}
	git(checkout, append(scratch, "add", "--all")...)
	git(checkout, append(scratch, "commit", "--message=Everything")...)
	git(clone, "clone", origin, ".")

	// Without cgo, the dependencies come from the cache that TestMain filled.
	tool(t, clone, []string{"GOBIN=" + bin, "CGO_ENABLED=0"}, "go", "install", ".")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	expectToServeALink(t, filepath.Join(bin, "linkledger"))
}

// tool runs a program that must succeed, and gives its output.
func tool(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	// Under a git hook, GIT_ variables would lead git to the real repository.
	isForGit := func(variable string) bool { return strings.HasPrefix(variable, "GIT_") }
	inherited := slices.DeleteFunc(os.Environ(), isForGit)
	cmd.Dir, cmd.Env = dir, slices.Concat(inherited, env)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, output)
	}
	return string(output)
}

// expectToServeALink gives a program its first start, in an empty folder and with no settings.
func expectToServeALink(t *testing.T, program string) {
	t.Helper()
	m := newMachine(t)
	p := m.serveWith(program)
	server := p.url

	const destination = "https://example.org/lunch"
	shorten := m.command(t.Context(), []string{"shorten", destination, "--alias=menu", "--server=" + server})
	shorten.Path = program
	if output, err := shorten.CombinedOutput(); err != nil {
		t.Fatalf("shorten: %v\n%s", err, output)
	}
	if got := get(t, server+"/menu"); got.StatusCode != http.StatusFound || got.Header.Get("Location") != destination {
		t.Errorf("the link answered %d %q", got.StatusCode, got.Header.Get("Location"))
	}

	signIn := get(t, server+"/console/sign-in")
	stylesheet := regexp.MustCompile(`rel="stylesheet" href="(/[^"]+)"`).FindStringSubmatch(signIn.text)
	if signIn.StatusCode != http.StatusOK || stylesheet == nil {
		t.Fatalf("the sign-in page answered %d:\n%s", signIn.StatusCode, signIn.text)
	}
	contains(t, signIn.text, `name="key"`)
	got := get(t, server+stylesheet[1])
	isCSS := strings.HasPrefix(got.Header.Get("Content-Type"), "text/css")
	if got.StatusCode != http.StatusOK || !isCSS || got.text == "" {
		t.Errorf("the stylesheet answered %d %q", got.StatusCode, got.Header.Get("Content-Type"))
	}
	p.stop()
}
