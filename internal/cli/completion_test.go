package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// pressTab does what bash does at a tab. It takes a line, and the words into which bash splits it.
// compopt works only at a prompt, so here it tells what was asked of it.
const pressTab = `
source <(linkledger completion bash)
compopt() { echo "$2"; }
COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
read -r _ _ function _ < <(complete -p linkledger)
"$function" linkledger
echo "${COMPREPLY[@]}"
`

func TestBashCompletesCommandsFlagsValuesAndFiles(t *testing.T) {
	t.Parallel()
	if exec.CommandContext(t.Context(), "bash", "-c", "type compopt").Run() != nil {
		t.Skip("needs bash 4 or later")
	}
	const files, folders = "default", "dirnames"
	dir := t.TempDir()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(self, filepath.Join(dir, "linkledger")); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"shorte":                   "shorten",
		"_":                        "",
		"links unb":                "unblock",
		"links --sea":              "--search",
		"links -q block --sea":     "--search",
		"serve --log-":             "--log-level --log-format",
		"serve --log-format ":      "text json",
		"serve --log-format=":      "text json",
		"serve --log-format=j":     "json",
		"serve --listen ":          "",
		"serve --unknown=":         "",
		"serve --geoip ":           files,
		"serve --feed=":            files,
		"serve --data-dir ":        folders,
		"completion ":              "bash zsh fish",
		"completion bash ":         "",
		"restore ":                 files,
		"restore -- --":            files,
		"backup --listen [::]:80 ": files,
		"backup --clicks=off ":     files,
		"shorten ":                 "",
		"nonsense ":                "",

		"links block menu --json --ground l": "law",
	} {
		line := "linkledger " + typed
		words := strings.Fields(strings.NewReplacer("=", " = ", "::", " :: ", ":", " : ").Replace(line))
		if strings.HasSuffix(line, " ") {
			words = append(words, "")
		}
		args := append([]string{"--norc", "-c", pressTab, "bash", line}, words...)
		bash := exec.CommandContext(t.Context(), "bash", args...)
		bash.Dir = dir
		bash.Env = []string{"PATH=" + dir, "HOME=" + dir, "GORACE=atexit_sleep_ms=0"}
		output, err := bash.CombinedOutput()
		if got := strings.TrimSpace(string(output)); err != nil || got != want {
			t.Errorf("%q completes to %q (%v), want %q", line, got, err, want)
		}
	}
	u := user{t: t}
	lacks(t, u.run("--help"), "__complete")
	if got := u.try("completion", "csh"); got.status != 2 {
		t.Errorf("an unknown shell gave status %d", got.status)
	}
}
