package e2e

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

const (
	// rightPassword and wrongPassword need no escaping, so they are the same bytes in a form, in JSON and in a URL.
	rightPassword = "walrus-in-the-pantry"
	wrongPassword = "heron-on-the-stairs"
)

func TestPasswords(t *testing.T) {
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		// A call to Redis that a busy machine delays is counted locally, so this may take more than one round.
		round := 0
		testlog.Eventually(d.t, "the processes count wrong passwords together", func() bool {
			round++
			return d.countsOnlyWrongPasswords(round)
		})
		d.expectNoPasswordToBeKept()
	}, "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_PASSWORD_LIMIT=2/h", "LINKLEDGER_LINK_PASSWORD_LIMIT=3/h")
}

// countsOnlyWrongPasswords sends each try to another process than the last. Each round has new links and addresses.
func (d *deployment) countsOnlyWrongPasswords(round int) bool {
	vault, safe := fmt.Sprint("vault", round), fmt.Sprint("safe", round)
	body := object{"url": lunch, "alias": vault, "password": rightPassword}
	d.admin.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", vault)
	d.admin.create(object{"url": dinner, "alias": safe})
	d.admin.ok("PATCH /links/"+safe, object{"password": rightPassword})
	d.awaitAnswer(visitRequest{path: "/" + safe}, http.StatusOK, "")

	address := func(last int) string { return fmt.Sprintf("198.18.%d.%d", round, last) }
	first, second, third := address(1), address(2), address(3)
	for i, try := range []struct {
		address, alias, password string
		status                   int
		location                 string
	}{
		{first, vault, rightPassword, http.StatusSeeOther, lunch},
		{first, vault, wrongPassword, http.StatusForbidden, ""},
		{first, vault, rightPassword, http.StatusSeeOther, lunch},
		{first, vault, wrongPassword, http.StatusForbidden, ""},
		// This address has used up its tries, for every link.
		{first, vault, rightPassword, http.StatusTooManyRequests, ""},
		{first, safe, rightPassword, http.StatusTooManyRequests, ""},
		{second, vault, wrongPassword, http.StatusForbidden, ""},
		// This link has used up its tries, for every address.
		{third, vault, wrongPassword, http.StatusTooManyRequests, ""},
		{third, vault, rightPassword, http.StatusTooManyRequests, ""},
		{third, safe, rightPassword, http.StatusSeeOther, dinner},
	} {
		v := visitRequest{address: try.address, path: "/" + try.alias, password: try.password}
		got := v.sendTo(d.t, d.redirectInTurn(i).url)
		if try.password == wrongPassword {
			lacks(d.t, got.whole(), "example.org", wrongPassword)
		}
		if !got.is(try.status, try.location) {
			d.t.Logf("try %d of round %d answered %d, want %d", i, round, got.StatusCode, try.status)
			return false
		}
		if try.location == "" {
			lacks(d.t, got.whole(), "example.org")
		}
	}
	return true
}

func (d *deployment) expectNoPasswordToBeKept() {
	places := map[string]string{"the history": d.admin.expect(http.StatusOK, "GET /links/vault1/history", nil).text}
	if d.stack != nil {
		d.awaitProjections()
		places["Redis"] = d.redisSnapshot()
		contains(d.t, places["Redis"], lunch)
	}
	// A backup holds the whole log, with its private values and secrets, whatever the event store is.
	backup := filepath.Join(d.dir, "backup")
	d.run("backup", backup)
	places["the backup"] = withBase64Decoded(bytesUnder(d.t, backup))
	contains(d.t, places["the backup"], lunch, "$2a$")
	places["the data folder"] = bytesUnder(d.t, d.dataDir())
	for i, p := range d.processes() {
		places[fmt.Sprint("the output of process ", i)] = p.text()
	}

	for place, text := range places {
		for _, password := range [][]byte{[]byte(rightPassword), []byte(wrongPassword)} {
			for _, spelling := range []string{
				string(password), hex.EncodeToString(password), base64.RawStdEncoding.EncodeToString(password),
			} {
				if strings.Contains(text, spelling) {
					d.t.Errorf("%s holds %s", place, spelling)
				}
			}
		}
	}
}

// redisSnapshot gives every key and value, uncompressed.
func (d *deployment) redisSnapshot() string {
	d.redis.Do("CONFIG", "SET", "rdbcompression", "no")
	var all strings.Builder
	for _, key := range d.redis.Keys("*") {
		all.WriteString(key + d.redis.Client.Dump(d.t.Context(), key).Val())
	}
	return all.String()
}

// bytesUnder joins the contents of all the files under a folder, uncompressed.
func bytesUnder(t testing.TB, dir string) string {
	t.Helper()
	var all strings.Builder
	noError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all.WriteString(decompressed(t, readFile(t, path)))
		}
		return err
	}))
	return all.String()
}

// decompressed leaves alone what is not in the gzip format.
func decompressed(t testing.TB, contents string) string {
	t.Helper()
	reader, err := gzip.NewReader(strings.NewReader(contents))
	if err != nil {
		return contents
	}
	plain, err := io.ReadAll(reader)
	noError(t, err)
	return string(plain)
}

var quotedBase64 = regexp.MustCompile(`"[A-Za-z0-9+/]+=*"`)

// withBase64Decoded adds the bytes of each JSON string that is in base64, as a backup's events are.
func withBase64Decoded(text string) string {
	return quotedBase64.ReplaceAllStringFunc(text, func(quoted string) string {
		decoded, _ := base64.StdEncoding.DecodeString(strings.Trim(quoted, `"`)) // Other strings add nothing of note.
		return quoted + string(decoded)
	})
}
