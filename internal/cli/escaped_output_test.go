package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// controls has ESC, CSI, a bell, a return, a tab, DEL, two marks of direction and a line separator.
const controls = "\x1b\u009b\a\r\t\x7f\u202e\u2066\u2028"

const hostileText = "be" + controls + "fore\nafter"

// hostileServer answers every call with the status, and with hostileText in the fields that commands print.
func hostileServer(t *testing.T, status int) user {
	t.Helper()
	item := map[string]any{"revision": 1}
	for _, field := range []string{
		"detail", "shortUrl", "url", "title", "code", "id", "reason", "checkpoint", "key", "publicKey", "name",
	} {
		item[field] = hostileText
	}
	one, _ := json.Marshal(item)
	item["items"] = []json.RawMessage{one}
	item["suggestions"] = []string{hostileText}
	body, _ := json.Marshal(item)
	return stub(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write(body)
	})
}

func expectNoControls(t *testing.T, args []string, got outcome) {
	t.Helper()
	if text := got.out + got.log; strings.ContainsAny(text, controls) || !utf8.ValidString(text) {
		t.Errorf("%v printed %q", args, text)
	}
}

func TestNoCommandPrintsAServersControlCharacters(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusOK, http.StatusUnprocessableEntity} {
		u := hostileServer(t, status)
		for _, command := range []string{
			"shorten " + lunch, "links", "links show menu", "links disable menu", "history menu", "rules", "accounts",
			"accounts add-key me", "audit checkpoint", "audit key", "audit events", "webhooks", "sweeps", "reports",
		} {
			for _, args := range [][]string{strings.Fields(command), strings.Fields(command + " --json")} {
				got := u.try(args...)
				expectNoControls(t, args, got)
				if status != http.StatusOK {
					contains(t, got.log, "fore after (422")
				}
			}
		}
	}
}

func TestEscapedJSONKeepsItsValue(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusOK, http.StatusUnprocessableEntity} {
		got := hostileServer(t, status).try("links", "show", "menu", "--json")
		if title := decode[struct{ Title string }](t, got.out).Title; title != hostileText {
			t.Errorf("with status %d the title is %q", status, title)
		}
	}
}

func TestFilesThatWereAskedForKeepTheirBytes(t *testing.T) {
	t.Parallel()
	u := hostileServer(t, http.StatusOK)
	for _, command := range []string{"export", "export --json", "audit evidence menu", "audit evidence menu --json"} {
		contains(t, u.run(strings.Fields(command)...), "\u202e\u2066")
	}
}

func TestNoCommandPrintsAFilesControlCharacters(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	path := filepath.Join(t.TempDir(), "links\x1b\xff.csv")
	content := fmt.Sprintf("code,url,\"%s\"\n\"%[1]s\",%s,x\n", hostileText, lunch)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Skipf("this system allows no such name: %v", err)
	}
	for _, args := range [][]string{{"import", path}, {"import", path, "--json"}, {"import", path + "-absent"}} {
		got := admin.try(args...)
		contains(t, got.log, `links\u001b`)
		expectNoControls(t, args, got)
	}
}
