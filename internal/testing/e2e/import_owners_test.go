package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// importFails runs an import that must fail, and gives what it said.
func (c client) importFails(path string, flags ...string) string {
	c.d.t.Helper()
	got := c.d.try(append([]string{"import", path, "--server", c.d.api.url, "--key", c.key}, flags...)...)
	if got.status != 1 {
		c.d.t.Errorf("import %v: %+v", flags, got)
	}
	return got.log
}

func (c client) expectOwner(code, owner string) {
	c.d.t.Helper()
	contains(c.d.t, c.expect(http.StatusOK, "GET /links/"+code, nil).text, `"owner":"`+owner+`"`)
}

func TestAnImportCarriesOwnersOrStopsUntilTheyAreMapped(t *testing.T) {
	t.Parallel()
	from := embedded(t)
	oldShop := from.account("Shop", "owner")
	oldCafe := from.account("Cafe", "owner")
	oldShop.create(object{"url": lunch, "alias": "shop"})
	oldCafe.create(object{"url": lunch, "alias": "cafe"})
	from.admin.create(object{"url": lunch, "alias": "house"})
	for _, format := range []string{"csv", "jsonl"} {
		to := embedded(t)
		shop := to.account("Shop", "owner")
		cafe := to.account("Cafe", "owner")
		file := to.write("export", from.run("export", "--format", format, "--server", from.api.url))
		mapShop := "--owner-map=" + oldShop.id + "=" + shop.id
		mapCafe := "--owner-map=" + oldCafe.id + "=" + cafe.id

		before := to.head()
		contains(t, to.admin.importFails(file), oldShop.id, oldCafe.id, "--owner-map")
		contains(t, shop.importFails(file, mapShop, mapCafe), "only an admin")
		gift := object{"links": []object{{"url": lunch, "owner": cafe.id}}}
		contains(t, shop.expect(http.StatusOK, "POST /bulk/imports", gift).text, `"status":403`)
		if to.head() != before {
			t.Error("an import that stopped changed the log")
		}

		to.admin.imports(file, mapShop, mapCafe)
		to.admin.expectOwner("shop", shop.id)
		to.admin.expectOwner("cafe", cafe.id)
		to.admin.expectOwner("house", "admin")
		if check := to.admin.imports(file, "--verify"); check.Verified != 3 {
			t.Errorf("the check gave %+v", check)
		}
	}
}

func TestTheConsoleImportsUnderMappedOwners(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	shop := d.account("Shop", "owner")
	u := newUser(t, d.api.url)
	u.signIn(adminKey)
	u.Press("Import")
	send := func() {
		t.Helper()
		u.Eval(`{ const files = new DataTransfer();
			files.items.add(new File(["code,url,owner,importedClicks\nmenu,`+lunch+`,ada,0\n"], "export.csv"));
			document.querySelector("[type=file]").files = files.files; }`, nil)
		u.Press("Import links")
	}
	send()
	u.ExpectStatus(http.StatusUnprocessableEntity)
	u.reads(`no account here: "ada"`)
	d.visit("/menu", http.StatusNotFound, "")
	u.Fill("Owners (--owner-map)", "ada="+shop.id)
	send()
	u.reads("1 created")
	d.admin.expectOwner("menu", shop.id)
}

func TestOnlyAnImportThatListsLinksReplacesAnImportsResults(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	links := d.write("links.csv", "code,url\nmenu,"+lunch+"\n")
	results := "--results=results.csv"
	text := func() string {
		content, err := os.ReadFile(filepath.Join(d.dir, "results.csv"))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	for range 2 {
		contains(t, d.run("import", links, "--dry-run", results, "--server", d.api.url), "1 would be created")
		contains(t, text(), "\n2,would-create,")
	}
	d.admin.imports(links, results)
	earlier := text()
	contains(t, earlier, "\n2,created,")

	contains(t, d.admin.importFails(links, results, "--dry-run"), "name another")
	contains(t, d.admin.importFails(links, results, "--verify"), "name another")
	contains(t, client{d: d, key: "a-key-that-is-wrong"}.importFails(links, results), "401 Unauthorized")
	contains(t, d.account("Another", "owner").importFails(links, results), "were kept")
	if drafts, _ := filepath.Glob(filepath.Join(d.dir, "results.csv.*")); text() != earlier || len(drafts) > 0 {
		t.Errorf("the results are now %q, beside %v", text(), drafts)
	}
	d.admin.imports(links, results)
	contains(t, text(), "\n2,existing,")
}
