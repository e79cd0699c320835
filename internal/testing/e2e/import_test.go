package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

type importReport struct {
	Rows, Created, Existing, Refused, Verified, Failed int
	Problems                                           []struct {
		Line   int
		Reason string
	}
}

func (m machine) write(name, text string) string {
	m.t.Helper()
	path := filepath.Join(m.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// imports runs an import, and checks that its exit status agrees with its report.
func (c client) imports(path string, flags ...string) importReport {
	c.d.t.Helper()
	got := c.d.try(append([]string{"import", path, "--json", "--server", c.d.api.url, "--key", c.key}, flags...)...)
	report := decode[importReport](c.d.t, got.out)
	if bad := report.Refused + report.Failed; (got.status != 0) != (bad > 0) || bad != len(report.Problems) ||
		report.Created+report.Existing+report.Verified+bad != report.Rows {
		c.d.t.Errorf("import %s %v: exit status %d\n%.2000s%s", path, flags, got.status, got.out, got.log)
	}
	return report
}

func (r importReport) problems() string { return fmt.Sprint(r.Problems) }

func TestACheckFailsUntilTheImportAndCountsNoClick(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	path, _ := filepath.Abs("../../migration/linkfile/testdata/kutt.json")
	before := d.head()
	dry := d.admin.imports(path, "--dry-run")
	early := d.admin.imports(path, "--verify")
	if d.head() != before || early.Failed != 3 {
		t.Errorf("a dry run changed the log, or a check passed too early: %+v", early)
	}
	if first := d.admin.imports(path); first.Created != 3 || !reflect.DeepEqual(first, dry) {
		t.Errorf("the import gave %+v, and its dry run %+v", first, dry)
	}
	late := d.admin.imports(path, "--verify")
	if clicks := d.api.metric("clicks_served_total"); late.Verified != 3 || clicks != 0 {
		t.Errorf("the check gave %+v, and made %v clicks", late, clicks)
	}
}

func TestImportCases(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		const bitly = `{"link":"https://old.example/3xQ","custom_bitlinks":["https://old.example/fair"],` +
			`"long_url":"https://example.org/"}`
		d.admin.imports(d.write("bitly.jsonl", bitly))
		d.visit("/3xQ", http.StatusFound, "https://example.org/")
		d.visit("/fair", http.StatusFound, "https://example.org/")

		d.admin.imports(d.write("chain.csv", "drive,"+lunch+"\ngd,"+d.admin.ok("GET /links/fair", nil).ShortURL+"\n"))
		d.visit("/drive", http.StatusFound, lunch)
		d.visit("/gd", http.StatusFound, d.admin.ok("GET /links/fair", nil).ShortURL)

		semicolons := d.write("semicolons.csv", "url;keyword\nhttps://example.org/a,b;menu\n")
		d.admin.imports(semicolons)
		d.visit("/menu", http.StatusFound, "https://example.org/a,b")
		if check := d.admin.imports(semicolons, "--verify", "--visit-server", d.redirects[0].url); check.Verified != 1 {
			t.Errorf("the check gave %+v", check)
		}

		twins := "domain,shortCode,longUrl\na.example,twin," + lunch + "\nb.example,twin," + dinner + "\n"
		domains := d.write("domains.csv", twins)
		contains(t, d.admin.imports(domains).problems(), "{2 ", "{3 ", "line 2", "line 3", "--domain")
		d.visit("/twin", http.StatusNotFound, "")
		d.admin.imports(domains, "--domain", "b.example")
		d.visit("/twin", http.StatusFound, dinner)

		const kutt = `{"data": [{"address": "banned", "target": "` + lunch + `", "banned": true}, ` +
			`{"address": "secret", "target": "` + lunch + `", "password": true}]}`
		d.admin.imports(d.write("kutt.json", kutt))
		d.visit("/banned", statusBlocked, "")
		d.visit("/secret", http.StatusGone, "")

		limits := "code,url,visits,maxVisits\nspent," + lunch + ",3,3\nBanned links\nprize," + lunch + ",,\n"
		d.admin.imports(d.write("limits.csv", limits))
		d.visit("/spent", http.StatusGone, "")
		d.visit("/prize", http.StatusNotFound, "")
	})
}

func TestAnImportKeepsWhatItCanAndSaysWhatItCannot(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner := d.account("Owner", "owner")
	d.admin.create(object{"url": dinner, "alias": "taken"})
	d.admin.create(object{"url": lunch, "alias": "open"})
	long := strings.Repeat("x", 100)
	file := d.write("links.csv", strings.Join([]string{
		"code,url,created,clicks,banned",
		"a," + lunch + ",2019-05-04T10:00:00+02:00,1234,",
		"Admin," + lunch + ",,,",
		long + "," + lunch + ",,,",
		"chain,https://bit.ly/x,,,",
		"api," + lunch + ",,,",
		"a/b," + lunch + ",,,",
		"taken," + lunch + ",,,",
		"script,javascript:alert(1),,,",
		"open," + lunch + ",,,yes",
		"twice," + lunch + ",,,",
		"twice," + lunch + ",,,",
		"," + dinner + ",,,",
		"," + dinner + ",,,",
		"a%b," + lunch + ",,,",
	}, "\n"))

	contains(t, owner.imports(file, "--dry-run").problems(), `{3 code "Admin"`, "an admin can import it",
		`{7 code "a/b"`, "{5 url leads to another link shortener", "another account's")
	dry := d.admin.imports(file, "--dry-run", "--owner", owner.id)
	began := time.Now()
	got := d.admin.imports(file, "--owner", owner.id, "--results", "results.csv")
	if got.Created != 8 || got.Existing != 1 || got.Refused != 5 || !reflect.DeepEqual(got, dry) {
		t.Errorf("the import gave %+v, and its dry run %+v", got, dry)
	}
	contains(t, got.problems(), "{6 ", "own addresses", `{15 code "a%b"`, "{8 ", "another destination",
		"{9 url must use", "{10 ", "an open link")
	d.visit("/a", http.StatusFound, lunch)
	d.visit("/a/b", http.StatusFound, lunch)
	d.visit("/"+long, http.StatusFound, lunch)
	d.visit("/taken", http.StatusFound, dinner)
	results, _ := os.ReadFile(filepath.Join(d.dir, "results.csv"))
	for _, made := range owner.links("q=dinner") {
		contains(t, string(results), ",created,"+made.ShortURL+","+dinner)
	}

	old, history := owner.ok("GET /links/a", nil), owner.expect(http.StatusOK, "GET /links/a/history", nil)
	if !old.CreatedAt.Equal(time.Date(2019, 5, 4, 8, 0, 0, 0, time.UTC)) || old.ImportedClicks != 1234 ||
		as[page[event]](history).Items[0].At.Before(began) {
		t.Errorf("the link is %+v, with the history %s", old, history.text)
	}
	contains(t, history.text, `"imported":true`)
	contains(t, owner.expect(http.StatusOK, "GET /links/a/stats", nil).text, `"importedClicks":1234`)

	owner.ok("PATCH /links/a", object{"url": dinner})
	if again := d.admin.imports(file, "--owner", owner.id); again.Created != 0 || again.Existing != 9 {
		t.Errorf("a second import gave %+v", again)
	}
	d.visit("/a", http.StatusFound, dinner)
	contains(t, d.admin.imports(file, "--verify", "--owner", owner.id).problems(), "{2 it leads to "+dinner)

	refused := d.try("import", d.write("dates.csv", "url,created\n"+lunch+",03/04/2026\n"), "--server", d.api.url)
	contains(t, refused.log, "03/04/2026", "--dates")
	if refused.status == 0 {
		t.Error("an ambiguous date was imported")
	}
}

func TestImportResultsReplaceOnlyEarlierResults(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	links, results := d.write("links.csv", "code,url\nmenu,"+lunch+"\n"), filepath.Join(d.dir, "results.csv")
	text := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	d.admin.imports(d.write("longer.txt", strings.Repeat(dinner+"\n", 5)), "--dry-run", "--results", results)
	d.admin.imports(links, "--results", results)
	contains(t, text(results), "line,outcome,shortUrl,url,reason\n2,created,", "/menu,"+lunch)
	lacks(t, text(results), dinner)

	for _, c := range []struct{ source, target string }{
		{links, links}, {results, results},
		{links, d.write("notes.csv", "line,outcome\n")}, {links, d.write("empty", "")},
	} {
		before := text(c.target)
		got := d.try("import", c.source, "--results", c.target, "--server", d.api.url)
		contains(t, got.log, "--results", "name another")
		if got.status == 0 || text(c.target) != before {
			t.Errorf("%+v: exit status %d, and the file has %q", c, got.status, text(c.target))
		}
	}
}

func TestAnImportOutlastsACrashAndARateLimit(t *testing.T) {
	t.Parallel()
	const rows = 2500
	d := embedded(t, "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_TIERS=standard:rate=20/s")
	var list strings.Builder
	for i := range rows {
		fmt.Fprintf(&list, "https://example.org/%d\n", i%2000)
	}
	path := d.write("list.txt", list.String())
	running := d.command(t.Context(), []string{"import", path, "--server", d.api.url})
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	testlog.Eventually(t, "the import is under way", func() bool {
		return len(as[page[link]](d.admin.call("GET /links?limit=1", nil)).Items) > 0
	})
	d.api.kill()
	_, _ = running.Process.Kill(), running.Wait()
	d.startAPI()
	got := d.admin.imports(path)
	if links := d.admin.links(""); got.Existing == 0 || got.Refused > 0 || len(links) != rows {
		t.Errorf("after a crash, the import gave %+v, and there are %d links", got, len(links))
	}

	owner := d.account("Owner", "owner")
	got = owner.imports(d.write("short.txt", strings.Repeat(lunch+"\n", 50)))
	if got.Created != 50 || len(owner.links("")) != 50 {
		t.Errorf("at 20 a second, the import gave %+v", got)
	}
}

func TestAFileIsImportedInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	u := newUser(t, d.api.url)
	u.signIn(adminKey)
	u.Press("Import")
	send := func(button string) {
		t.Helper()
		text := "Where,Slug,Created\n" + lunch + ",menu,03/04/2020\n" + dinner + ",<b id=typed>,03/04/2020\n"
		u.Eval(fmt.Sprintf(`{ const files = new DataTransfer(); files.items.add(new File([%q], "<b id=typed>.csv"));
			document.querySelector("[type=file]").files = files.files; }`, text), nil)
		u.Press(button)
	}
	u.Press("Import links")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "File", "", "is required")
	u.Fill("Columns", "url=Where")
	send("Import links")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "File", "", "--dates")
	u.Choose("Order of dates", "Day, month, year")
	send("Dry run")
	u.reads("1 would be created, 0 already there, 1 refused", "nothing was changed", `code "<b id=typed>"`)
	d.visit("/menu", http.StatusNotFound, "")
	send("Import links")
	send("Verify")
	u.reads("1 verified, 1 failed")
	u.open("/links/menu")
	u.reads(lunch, "3 Apr 2020", "Imported")

	u.open("/import")
	upload := func(sample string) {
		t.Helper()
		content, err := os.ReadFile("../../migration/linkfile/testdata/" + sample)
		if err != nil {
			t.Fatal(err)
		}
		u.Eval(fmt.Sprintf(`{ const files = new DataTransfer();
			files.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], %q));
			document.querySelector("[type=file]").files = files.files; }`,
			base64.StdEncoding.EncodeToString(content), sample), nil)
		u.Press("Import links")
	}
	upload("dub.csv")
	u.ExpectStatus(http.StatusUnprocessableEntity)
	u.reads("Nothing was imported", "Dub's CSV anyway")
	d.visit("/Fair26", http.StatusNotFound, "")
	u.Eval(`document.querySelector("[name=yes]").click()`, nil)
	upload("dub.csv")
	d.visit("/Fair26", http.StatusFound, "https://example.org/fair")
	upload("spreadsheet.xlsx")
	u.reads("read as workbook")
	d.visit("/site-map", http.StatusFound, "https://example.org/map")
}
