package linkfile_test

import (
	"strings"
	"testing"

	"linkledger/internal/migration/linkfile"
)

func TestTheKindsOfFileThatPeopleHave(t *testing.T) {
	const template = "is a template"
	for _, c := range []struct{ name, text, mapped, want string }{
		{
			"custom links", "Link,Custom Link,Destination URL\n^3xQ,^fair,~a\n^b,-,~b\n,^c,~c", "",
			"3xQ>/a|fair>/a|b>/b|c>/c",
		},
		{"short URLs as sources", "source,dest\n^a,~a\n# ^gone,~gone\n#^b,~b\n^c/*,~c", "", "a>/a|5! wildcard"},
		{
			"failed formulas as short URLs", "short url,url\n^a,~a\n#N/A,~b\n#REF!,~c\n,~d", "",
			"a>/a|3! formula that failed|4! formula that failed|>/d",
		},
		{"comment under a title", "title,url\n#1 offer,~a\n# Old,~b", "", ">/a <#1 offer>"},
		{"the advice for no header", "^aB3,~a,1\n^c,~c,2", "url=2 code=1", "aB3>/a|c>/c"},
		{"the advice for one row", "^aB3,~a,1", "", "1! --map shortUrl=1 --map url=2"},
		{"pairs", "drive,~a\n/docs/b,~b", "", "drive>/a|docs/b>/b"},
		{"template", `{"Short":"wiki","Long":"~{{if .Path}}p/{{.Path}}{{end}}"}`, "", "1! " + template},
		{"template with a function", "short,long\nq,~?q={{QueryEscape .Path}}", "", "2! " + template},
		{"an advertiser's braces", "code,url\na,~?c={{campaign.name}}", "", "a>/?c={{campaign.name}}"},
		{
			"rules", "/a ~a\n/b/* ~:splat\n/c/:id ~c\n/d ~d 200\n/e ~e 302 Role=admin\n/f id=:id ~f 301\n/ ~", "",
			"a>/a|2! wildcard|3! placeholder|4! not understood|e>/e [access-rule]|6! not understood|7! no path",
		},
		{"paths as they are visited", "/docs/ ~a\n/caf%C3%A9 ~b", "", "docs>/a|café>/b"},
		{"words among rules", "/a ~a\nand those for the fair", "", "a>/a|2! nor a rule"},
		{"paths under a header", "from\tto\ttitle\n/a\t~a\tTea", "", "a>/a <Tea>"},
		{"rules in JSON", `{"redirects":[{"source":"/a/:b","destination":"~a","permanent":true}]}`, "", "1! wildcard"},
		{"map", `{"a":"~a","/b":"~b","/":"~","c/*":"~c"}`, "", "a>/a|b>/b|1! no path|1! wildcard"},
		{"no page", `{"url":"~a"}` + "\n" + `{"notes":["x"],"goes":"~b"}`, "url=url", ">/a|2! no destination"},
		{"a log before its name", `[{"data":[{"click_id":"1"}],"name":"yourls_log"},{"url":"~a"}]`, "", ">/a"},
		{"map of objects", `{"a":{"url":"~a","banned":true},"b":{"url":"~b"}}`, "", "a>/a blocked|b>/b"},
		{"map of column names", `{"website":"~a","link":"~b"}`, "url=value", "website>/a|link>/b"},
		{
			"no scheme", "code,url\na,www.example.org/a\nb,example.org/b\nc,notes.md\nd,ada@example.org", "",
			"a>https://www.example.org/a|b>/b|c>notes.md|d>ada@example.org",
		},
		{"German expiry", "Ziel;Ablaufdatum\n~a;01.02.2020", "", ">/a until 2020-02-01T00:00:00Z"},
		{"French state", "url,Actif\n~a,non\n~b,oui", "", ">/a disabled|>/b"},
		{
			"unknown columns settled", "url,Fin,Vu\n~a,2020-01-01,no", "expiresAt=Fin ignore=Vu",
			">/a until 2020-01-01T00:00:00Z",
		},
		{"known columns ignored", "url,Private,Expires\n~a,yes,2020-01-01", "ignore=Private ignore=3", ">/a"},
		{"HTML in a title", "keyword,url,title\na,~a?x&amp;y,Tea &amp; cake", "", "a>/a?x&amp;y <Tea & cake>"},
		{"no HTML elsewhere", "code,url,title\na,~a,Tea &amp; cake", "", "a>/a <Tea &amp; cake>"},
		{
			"formulas", "code,url\na,=HYPERLINK(\"~a\")\nb,\"=hyperlink(\"\"~b\"\",\"\"Menu\"\")\"", "",
			"a>/a|b>/b",
		},
		{"quotes in a title", "title,url\n\"Tea\" for two,~a\n\"x, y\" ,~b", "", `>/a <"Tea" for two>|>/b <x, y>`},
		{"tags on lines", "url,tags\n~a,\"food\r\nprint, web\"", "", ">/a [food+print+web]"},
		{"seconds as an expiry", "url,expires\n~a,86400\n~b,43200", "", "2! not a date|3! not a date"},
		{
			"a start after the end", "url,starts at,expires\n~a,2999-01-02,2999-01-01", "",
			">/a until 2999-01-01T00:00:00Z [future-start]",
		},
		{"an old URL's last slash", "source,dest\n^docs/,~a", "", "docs>/a"},
		{"an encoded code", "shortCode,shortUrl,longUrl\ncaf%C3%A9,^café,~a", "", "café>/a"},
		{"any template of golink's", `{"Short":"a","Long":"~{{Now}}","LastEdit":""}`, "", "1! " + template},
		{"custom as yes or no", "url,Custom link\n~a,yes\n~b,no", "", ">/a|>/b"},
		{
			"a stray quote from mysql", "keyword\turl\ttitle\tclicks\na\t~a\t\"Tea\t1\nb\t~b\t\"A\" 5\"\t2", "",
			`a>/a <"Tea> 1|b>/b <"A" 5"> 2`,
		},
		{"permanent with a rule", "url,permanent,forwardQuery\n~a,yes,yes", "", ">/a forwards"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, rows := read(t, spelt(c.text), linkfile.Options{Map: strings.Fields(c.mapped)})
			expect(t, rows, strings.Split(c.want, "|")...)
		})
	}
}

func TestNoLinkIsLostOverWhatOnlyDescribesIt(t *testing.T) {
	for _, c := range []struct{ header, value, want, note string }{
		{"title", strings.Repeat("é", 1400), ">/ <" + strings.Repeat("é", 511) + "…>", "were shortened: 1"},
		{"title", "Tea\x00\x1bcake", ">/ <Tea cake>", "became spaces"},
		{"tags", "food|" + strings.Repeat("x", 65), ">/ [food]", "Tags that"},
		{"tags", strings.Repeat("a|", 40), ">/ [" + strings.Repeat("a+", 31) + "a]", "Tags that"},
		{"clicks", "about 12", ">/", `the first being "about 12" on line 2`},
		{"created", "3 avril 2026", ">/", "Creation times"},
		{"created", "2026-04-03 14:15:00 CEST", ">/", "Creation times"},
		{"created", "1969-12-31", ">/", "Creation times"},
		{"created", "2999-01-01", ">/", "Creation times"},
		{"code", "3-Apr", "3-Apr>/", "A spreadsheet may have changed"},
		{"code", "1.23E+05", "1.23E+05>/", "A spreadsheet may have changed"},
		{"hasRedirectRules", "true", ">/", "redirect rules that are not in the file"},
	} {
		file, rows := read(t, spelt("url;"+c.header+"\n~;"+c.value), linkfile.Options{})
		expect(t, rows, c.want)
		expectNotes(t, file, c.note)
	}
}

func TestAGuessAtTheEncodingDecidesNoAddress(t *testing.T) {
	const refused = "! --encoding"
	for _, c := range []struct{ text, encoding, want string }{
		{"url\n~\xec\xe5\xed\xfe\n~a", "", "2" + refused + "|>/a"},
		{"url\n~\xec\xe5\xed\xfe", "windows-1251", ">/меню"},
		{"url\n~caf\x8e", "", "2" + refused},
		{"url\n~caf\x8e", "macintosh", ">/café"},
		{"url\n~caf\xe9", "utf-8", "2" + refused},
		{"code,url\ncaf\xe9,~a", "", "2" + refused},
		{`{"url":"~a","fallbackUrl":"~caf` + "\xe9" + `\/"}`, "", "1" + refused},
		// In Windows-1251, the first of these is valid UTF-8 by chance.
		{"url\n~\xd1\xb8\n~\xec\xe5\xed\xfe", "", "2" + refused + "|3" + refused},
		{"url,title\n~café,\n~b,caf\xe9", "utf-8", ">/café|>/b <caf\ufffd>"},
		{"Ziel;G\xfcltig bis\n~a;2020-01-01", "", ">/a until 2020-01-01T00:00:00Z"},
	} {
		_, rows := read(t, spelt(c.text), linkfile.Options{Encoding: c.encoding})
		expect(t, rows, strings.Split(c.want, "|")...)
	}
}

func TestAStopGivesAdviceThatWorks(t *testing.T) {
	expectStop(t, spelt("url,Phase\n~a,inactive\n~b,active"), linkfile.Options{}, `"status=Phase"`)
	expectStop(t, spelt(`{"links":{"menu":"~a"}}`), linkfile.Options{}, "save that map alone")
}
