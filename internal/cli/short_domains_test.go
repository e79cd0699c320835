package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/wire"
)

const (
	closed = "https://example.org/closed"
	iPhone = "https://example.org/ios?a=b,c"
)

// newServerWithBolt has a second short domain.
func newServerWithBolt(t *testing.T) user {
	t.Helper()
	admin := newServer(t, "").admin
	admin.run("short-domains", "add", "bolt", "--host=bolt.example", "--wide-aliases", "--yes")
	return admin
}

func saveTemporary(t *testing.T, content string) string {
	t.Helper()
	return save(t, filepath.Join(t.TempDir(), "file"), content)
}

func TestAHostIsRegisteredOnlyWithAYesAndKeepsTheOthers(t *testing.T) {
	t.Parallel()
	admin := newServerWithBolt(t)
	for _, command := range [][]string{{"add", "nut"}, {"edit", "bolt"}} {
		refused := admin.try("short-domains", command[0], command[1], "--host=nut.example")
		contains(t, refused.log, "never removed or moved", "among default's hosts", "--yes")
	}
	lacks(t, admin.run("short-domains"), "nut.example")
	admin.run("short-domains", "edit", "bolt", "--host=b.example", "--yes", "--no-wide-aliases")
	admin.run("short-domains", "edit", "default", "--host=old.example", "--ignore-case")
	listed := admin.run("short-domains")
	contains(t, listed, "bolt.example, b.example", "short.example, old.example", "ignore-case")
	lacks(t, listed, "wide-aliases")

	admin.run("shorten", lunch, "--alias=menu")
	admin.run("shorten", dinner, "--alias=menu", "--short-domain=bolt")
	contains(t, admin.run("links", "show", "MENU"), lunch)
	contains(t, admin.run("links", "show", "b.example/menu"), dinner, "bolt.example/menu")
}

func TestEachBehaviourIsSetShownAndCleared(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("shorten", lunch, "--alias=menu", "--starts=2990-01-01T00:00:00Z", "--max-visits=3",
		"--password=sesame", "--fallback", closed, "--target=os:ios,country:de="+iPhone, "--forward-query")
	shown := admin.run("links", "show", "menu", "--os=ios")
	contains(t, shown, iPhone+" for visitors on iOS, in Germany", "3 (0 taken)", "302 Found, to "+closed)
	lacks(t, shown, "sesame")
	contains(t, admin.run("history", "menu", "--at=2991-01-01T00:00:00Z", "--os=ios", "--country=DE"),
		"200 OK, with a form; the right password leads to "+iPhone+" (target 1), using one of its visits")
	admin.run("links", "block", "menu", "--reason=spam")
	contains(t, admin.run("appeals", "file", "menu", "--statement=no"), lunch, iPhone, closed, "short.example/menu")

	for flag, complaint := range map[string]string{
		"--password=": "is empty", "--target=os=ios": "must be like", "--starts=soon": "RFC 3339",
		"--target=os:ios,os:linux=" + lunch: "at most once", "--max-visits=2": "cannot go with",
	} {
		contains(t, admin.try("links", "edit", "menu", flag, "--clear=max-visits").log, complaint)
	}
	admin.run("links", "unblock", "menu", "--reason=no spam")
	link := decode[wire.Link](t, admin.run("links", "edit", "menu", "--json",
		"--clear=starts,max-visits,password,fallback,targets,forward-query"))
	if link.StartsAt != nil || link.MaxVisits != nil || link.HasPassword || link.FallbackURL != nil ||
		len(link.Targets) > 0 || link.ForwardQuery {
		t.Errorf("not everything was cleared: %+v", link)
	}
}

//nolint:paralleltest // It replaces standard input.
func TestAPasswordIsReadFromStandardInput(t *testing.T) {
	admin := newServer(t, "").admin
	original := os.Stdin
	os.Stdin = must(os.Open(saveTemporary(t, "open sesame\r\n")))
	t.Cleanup(func() {
		_ = os.Stdin.Close()
		os.Stdin = original
	})
	contains(t, admin.run("shorten", lunch, "--ask-password", "--json"), `"hasPassword": true`)
	contains(t, admin.try("shorten", lunch, "--ask-password").log, "empty password")
}

func TestEvidenceSaysWhatAVisitorGot(t *testing.T) {
	t.Parallel()
	a := auditor{t: t, admin: newServerWithBolt(t)}
	a.key = a.fetch("audit", "key")
	link := strings.TrimSpace(a.admin.run("shorten", lunch, "--alias=a/b", "--short-domain=bolt", "--max-visits=3",
		"--password=sesame", "--fallback", closed, "--target=language:de="+iPhone, "--expires=2990-01-01T00:00:00Z"))
	evidence := "--evidence=" + a.fetch("audit", "evidence", link)
	const open, expired = "--at=2980-01-01T00:00:00Z", "--at=2991-01-01T00:00:00Z"
	contains(t, a.verify(0, evidence, open, "--language=de-AT").out, "password leads to "+iPhone+" (target 1)")
	contains(t, a.verify(0, evidence, open, "--language=fr").out, "password leads to "+lunch)
	contains(t, a.verify(0, evidence, expired).out, "302 Found, to "+closed+" (the fallback)")
}

func TestEvidenceSaysThatADestinationIsWithheld(t *testing.T) {
	t.Parallel()
	a := auditor{t: t, admin: newServer(t, "").admin}
	a.key = a.fetch("audit", "key")
	account := decode[wire.Account](t, a.admin.run("accounts", "create", "Shop", "--json"))
	owner := a.admin.withKey(string(account.Key))
	at := "--at=" + decode[wire.Link](t, owner.run("shorten", lunch, "--alias=menu", "--json", "--starts=1h",
		"--fallback", closed, "--target=os:ios="+iPhone)).CreatedAt.Format(time.RFC3339Nano)
	owner.run("links", "purge", "menu", "--yes")
	got := a.verify(0, "--evidence", a.write(owner.run("audit", "evidence", "menu")), at).out
	contains(t, got, "302 Found, to a destination that is withheld (the fallback)", "withheld for visitors on iOS")
	lacks(t, got, "example.org")
}

func TestOurOwnColumnsImportAndVerify(t *testing.T) {
	t.Parallel()
	const file = "code,url,importedClicks,status,startsAt,maxVisits,visitsTaken,fallbackUrl,targets,forwardQuery\n" +
		"bolt~docs~2Fsetup," + lunch + `,0,active,,,,,"[{""when"":{""os"":""ios""},""url"":""` + iPhone + `""}]",true
soon,` + lunch + `,0,scheduled,2990-01-01T00:00:00Z,,,,,false
later,` + lunch + `,0,scheduled,2990-01-01T00:00:00Z,,,` + closed + `,,false
few,` + lunch + `,0,active,,5,2,,,false
none,` + lunch + `,0,exhausted,,5,5,,,false
unknown,` + lunch + `,0,active,,5,,,,false
`
	admin := newServerWithBolt(t)
	path := saveTemporary(t, file)
	admin.run("import", path)
	contains(t, admin.run("import", path, "--verify"), "6 verified")
	contains(t, admin.run("links", "show", "few"), "5 (2 taken)")
	contains(t, admin.run("links", "show", "none"), "exhausted")
	contains(t, admin.run("links", "show", "later"), "scheduled", closed)
	contains(t, admin.run("links", "show", "unknown"), "disabled")
	contains(t, admin.run("links", "show", "bolt.example/docs/setup"), iPhone, "Forwards query")
	contains(t, newServer(t, "").admin.try("import", path).out, `"bolt" is neither`, "5 created")
}

func TestARowKeepsThePlaceWhereItsShortURLIsInPrint(t *testing.T) {
	t.Parallel()
	admin := newServerWithBolt(t)
	for link, file := range map[string]string{
		"bolt.example/docs/t": "code,shortUrl,url\nbolt~docs~2Ft,https://bolt.example/docs/t,",
		"bolt.example/hand":   "shortDomain,path,url\nbolt,hand,",
		"bolt.example/k":      "shortDomain,shortUrl,url\nrenamed,https://bolt.example/k,",
	} {
		admin.run("import", saveTemporary(t, file+dinner+"\n"))
		contains(t, admin.run("links", "show", link), dinner)
	}
}

func TestATableNeverCutsADestinationInsideItsHost(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	const host = "www.example.org.account-help-centre.customer-services.pages.evil.example"
	admin.run("shorten", lunch, "--target=os:ios=https://"+host+"/a/long/path")
	contains(t, admin.run("links"), host+"/")
}

func TestRowsAreFiledUnderTheShortDomainOfTheirHost(t *testing.T) {
	t.Parallel()
	admin := newServerWithBolt(t)
	path := saveTemporary(t, "short url,long url\n"+
		"https://short.example/menu,"+lunch+"\n"+
		"menu,"+lunch+"\n"+
		"https://BOLT.example/menu,"+dinner+"\n"+
		"https://bolt.example/%EB%A9%94%EB%89%B4,"+closed+"\n"+
		"https://short.example/docs/guide.pdf,"+closed+"\n"+
		"https://short.example/bolt~menu,"+closed+"\n")
	contains(t, admin.run("import", path, "--dry-run"), "5 would be created, 1 already there")
	imported := admin.try("import", path)
	contains(t, imported.out, "5 created, 1 already there, 0 refused")
	lacks(t, imported.log, "merged")
	contains(t, admin.run("import", path, "--verify"), "6 verified")
	contains(t, admin.run("links", "show", "bolt.example/menu"), dinner)
	for _, link := range []string{"bolt.example/메뉴", "short.example/docs/guide.pdf", "short.example/bolt~menu"} {
		contains(t, admin.run("links", "show", link), closed)
	}
}
