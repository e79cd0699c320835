package services

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The user that the manual makes on each server.
const (
	userName     = "linkledger"
	userPassword = "PASSWORD"
)

// documented gives the line of docs/deploying.md that begins with some words. Users are made from those lines, so that
// the tests have exactly the rights that operators are told to give.
func documented(t testing.TB, beginning string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(moduleFolder(t), "docs", "deploying.md"))
	check(t, err)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, beginning) {
			return strings.TrimSpace(line)
		}
	}
	t.Fatalf("no line of docs/deploying.md begins with %q", beginning)
	return ""
}

func moduleFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	check(t, err)
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	t.Fatal("the test is not running inside the module")
	return ""
}
