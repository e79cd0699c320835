package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func save(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// An auditor has a key, a log, and evidence from between an older checkpoint and a newer one.
type auditor struct {
	t                                *testing.T
	admin                            user
	key, older, evidence, newer, log string
}

func newAuditor(t *testing.T) auditor {
	t.Helper()
	a := auditor{t: t, admin: newServer(t, "").admin}
	a.key = a.fetch("audit", "key")
	a.admin.run("shorten", lunch, "--alias=menu", "--title=Käse")
	a.older = a.fetch("audit", "checkpoint")
	a.admin.run("links", "edit", "menu", "--url", dinner)
	a.evidence = a.fetch("audit", "evidence", "menu")
	a.admin.run("links", "disable", "menu")
	a.newer = a.fetch("audit", "checkpoint")
	a.log = a.fetch("audit", "export")
	return a
}

func (a auditor) write(content string) string {
	return save(a.t, filepath.Join(a.t.TempDir(), "file"), content)
}

func (a auditor) fetch(args ...string) string { return a.write(a.admin.run(args...)) }

func (a auditor) change(path string, change func(string) string) string {
	return a.write(change(string(must(os.ReadFile(path)))))
}

func (a auditor) verify(status int, flags ...string) outcome {
	a.t.Helper()
	got := user{t: a.t}.try(append([]string{"audit", "verify", "--public-key", a.key}, flags...)...)
	if got.status != status || (status != 0 && strings.Contains(got.out+got.log, "Verified")) {
		a.t.Errorf("verify %v: want status %d, got %+v", flags, status, got)
	}
	return got
}

// withProofs runs the commands that verify asks for when it lacks proofs, and adds their files to the flags.
func (a auditor) withProofs(flags ...string) []string {
	a.t.Helper()
	advice := a.verify(1, flags...).log
	for _, command := range regexp.MustCompile(`linkledger (.*) > `).FindAllStringSubmatch(advice, -1) {
		flags = append(flags, "--consistency", a.fetch(strings.Fields(command[1])...))
	}
	return flags
}

func TestEvidenceIsCheckedAgainstOlderAndNewerCheckpoints(t *testing.T) {
	t.Parallel()
	a := newAuditor(t)
	older := a.withProofs("--evidence", a.evidence, "--checkpoint", a.older)
	contains(t, a.verify(0, older...).log, "covers 1 of these events")
	newer := a.withProofs("--evidence", a.evidence, "--checkpoint", a.newer)
	contains(t, a.verify(0, newer...).log, "covers 2 of these events", "later events")
	a.verify(0, a.withProofs("--checkpoint", a.newer, "--evidence", a.evidence, "--checkpoint", a.older)...)
	contains(t, a.verify(1, append(newer, "--checkpoint", a.older)...).log, "no consistency proof")

	alone := a.withProofs("--checkpoint", a.newer, "--checkpoint", a.older)
	contains(t, a.verify(0, alone...).out, "extends the checkpoint")
	contains(t, a.verify(0, append(alone, "--json")...).out, `"root"`)
	proof := &alone[len(alone)-1]
	*proof = a.change(*proof, func(text string) string {
		return regexp.MustCompile(`"[^"]{43}="`).ReplaceAllString(text, `"`+strings.Repeat("A", 43)+`="`)
	})
	contains(t, a.verify(1, alone...).log, "does not join")
	*proof = a.older
	contains(t, a.verify(1, alone...).log, "is not a proof")
}

func TestNoCheckpointIsIgnoredWhereverItStands(t *testing.T) {
	t.Parallel()
	a := newAuditor(t)
	edited := a.change(a.log, func(text string) string { return strings.Replace(text, "dinner", "dinnes", 1) })
	a.verify(0, "--log", edited, "--checkpoint", a.older)
	a.verify(1, "--log", edited, "--checkpoint", a.newer, "--checkpoint", a.older)
	a.verify(1, "--log", edited, "--checkpoint", a.older, "--checkpoint", a.newer)

	other := newAuditor(t)
	for _, flags := range [][]string{
		{"--log", a.log, "--checkpoint", other.newer, "--checkpoint", a.newer},
		{"--checkpoint", other.newer, "--checkpoint", a.newer},
		{"--evidence", a.evidence, "--checkpoint", other.evidence, "--checkpoint", a.evidence},
	} {
		contains(t, a.verify(1, append(flags, "--public-key", other.key)...).log, "NOT VERIFIED")
	}
}

func TestFilesVerifyAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	original := newAuditor(t)
	flags := original.withProofs("--checkpoint", original.older, "--checkpoint", original.newer)
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(text string) string {
		return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text)))
	}
	for name, saved := range map[string]func(string) string{
		"CRLF":              crlf,
		"a byte order mark": func(text string) string { return "\ufeff" + text },
		"UTF-16":            utf16,
		"no last line end":  strings.TrimSpace,
		"empty last lines":  func(text string) string { return text + "\r\n\n" },
	} {
		t.Run(name, func(t *testing.T) {
			a := original
			a.t = t
			a.key = a.change(a.key, saved)
			older, newer, proof := a.change(a.older, saved), a.change(a.newer, saved), a.change(flags[5], saved)
			a.verify(0, "--checkpoint", older, "--checkpoint", newer, "--consistency", proof)
			a.verify(0, "--log", a.change(a.log, saved), "--checkpoint", newer)
			contains(t, a.verify(0, "--evidence", a.change(a.evidence, saved), "--json").out, "Käse")
		})
	}

	// Windows PowerShell reads a program's output in the console's code page, and writes that as UTF-16.
	a := original
	redirected := func(text string) string { return utf16(must(charmap.CodePage437.NewDecoder().String(text))) }
	a.verify(0, "--log", a.log, "--checkpoint", a.change(a.newer, redirected))
	contains(t, a.verify(1, "--evidence", a.change(a.evidence, redirected)).log, "PowerShell")
	contains(t, a.verify(1, "--log", a.change(a.log, redirected), "--checkpoint", a.newer).log, "PowerShell")
}
