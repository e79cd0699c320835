package linkfile_test

import (
	"strings"
	"testing"

	"linkledger/internal/migration/linkfile"
)

// spelt writes out ~ as a destination's origin, and ^ as a short URL's.
func spelt(text string) string {
	return strings.NewReplacer("~", "https://example.org/", "^", "https://s.example/").Replace(text)
}

func TestDoubtfulFilesStop(t *testing.T) {
	for text, want := range map[string]string{
		"^a,~a\n^b,~b":                   "--map url=N",
		"~a;a\n~b;b":                     "--map url=line",
		"Links\n~a,a\n~b,b":              "--map url=N",
		"URLs,\n~a,a\n~b,b":              "--map url=N",
		"Link\na;~a\nb;~b":               "--map url=N",
		"url\n~a,b\n~c,d":                "--map url=line",
		"Links\n~a,a\n~b\n~c?x=1,c":      "--map url=N",
		"~?a=1,a,banned\n~?b=1,b,":       "--map url=N",
		"~a,~b\n~c,menu":                 "--map url=N",
		"From,Goes\n^a,~a":               "--map url=N",
		"Link,Goes\n^a,~a\n^b,~b":        `"Link" and "Goes" both hold URLs`,
		`{"url":"^a","goes":"~a"}`:       "--map url=COLUMN",
		"~?a,b,c\n~?c,~d":                "--map url=line",
		"^aB3,~a,1\n^c,~c,2":             "--map url=2 --map code=1",
		"url,link\n^a,~a":                "--map url=COLUMN",
		"code,url\na,~a\nURL,Code\n~c,c": "line 3 is another header",

		"url,Fin\n~a,\n~b,01.02.2020": `--map "expiresAt=Fin", or ignore it with --map "ignore=Fin"`,
		"url,Visible\n~a,non":         `"Visible" holds yes and no`,
		"url,Shown\n~a,1\n~b,0":       `"Shown" holds yes and no`,
		"url,Archived\n~a,yes":        `--map "ignore=Archived"`,
		`{"url":"~a","live":true}`:    `--map "enabled=live"`,

		`{"code":"a","data":{"url":"~a"}}`:               "also holds links",
		`{"data":{"url":"~a"},"banned":true}`:            "also holds links",
		`{"maxVisits":1,"data":{"url":"~a","visits":1}}`: "also holds links",
		`{"slug":"a","links":[{"url":"~a"}],"url":"~b"}`: "also holds links",
		`[{"links":[{"url":"~a"}],"name":"Banned"}]`:     "says they are closed",
		`{"data":[{"url":"~b"}],"code":1}`:               "--map code=",
		`{"code":"ok","link":{"url":"~a"}}`:              `"link.url"; name it with --map url=`,
		`[{"url":"~a",},]`:                               "line 1: invalid character ','",
		"// pages\n[\n{\"url\":\"~a\"},\n{}\n]":          "line 1: invalid character '/'",
	} {
		expectStop(t, spelt(text), linkfile.Options{}, want)
	}
}

func TestNothingIsMisread(t *testing.T) {
	const until = " until 2021-01-01T00:00:00Z"
	for _, c := range []struct{ name, text, mapped, want string }{
		{"numbered pair", "^a,~a\n^b,~b", "url=2 shortUrl=1", "a>/a|b>/b"},
		{"numbered first", "~a;a\n~b;b", "url=1", ">/a|>/b"},
		{"numbered under a title", "Links\n~a,a\n~b,b", "url=1 code=2", "a>/a|b>/b"},
		{"numbered under a padded title", "Links,\n~a,a", "url=1 code=2", "a>/a"},
		{"first under a title", "Links\n~a,a\n~b,b", "url=1", ">/a|>/b"},
		{"dump under a title", "Links\na,~a,,0000-00-00 00:00:00,192.0.2.1,3", "", "a>/a 3"},
		{"whole lines", "~a,b\n~c,d", "url=line", ">/a,b|>/c,d"},
		{"whole lines under a title", "Links\n~a,b\n~c,d", "url=line", ">/a,b|>/c,d"},
		{"quoted commas", "Links\n\"~a,b\"\n\"~c,d\"", "", ">/a,b|>/c,d"},
		{"one padded column", "url,\n~a,\n~b,", "", ">/a|>/b"},
		{"some commas", "~a,b\n~c", "", ">/a,b|>/c"},
		{"commas in queries", "~?a,b,c\n~?c,~d", "url=line", ">/?a,b,c|>/?c,https://example.org/d"},
		{"one line", "~a,b", "", ">/a,b"},
		{"two URLs on a line", "~a\n~b,~c", "", ">/a|2! not one URL"},
		{"old and new", "Old URL,New URL\n^a,~b", "", "a>/b"},

		{"link after no links", `{"slug":"a","links":[],"url":"~b"}`, "", "a>/b"},
		{"envelope", `{"code":200,"status":"success","data":{"code":"a","url":"~a"}}`, "", "a>/a"},
		{"status ignored", `{"code":200,"data":[{"url":"~a"}]}`, "code=", ">/a"},
		{
			"envelope of short URLs",
			`{"code":0,"data":{"items":[{"shortUrl":"^a","url":"~a"},{"url":"~b"}]}}{"code":0,"data":{"items":[]}}`, "",
			"a>/a|>/b",
		},
		{"code like a status", `{"code":200,"url":"~a"}`, "", "200>/a"},

		{"redirect", "Link,Redirect\n^a,~b", "", "a>/b"},
		{"original", "Code,Link,Original\na,^a,~b", "", "a>/b"},
		{"long", "URL,Long\n^a,~b", "", "a>/b"},
		{"long in JSON", `{"url":"^a","long":"~b"}`, "", "a>/b"},
		{"kind of redirect", "URL,Redirect\n~a,301", "", ">/a"},
		{"rival settled", "Link,Image\n~a,~b", "url=Link", ">/a"},
		{"rival in some rows", "Link,Notes\n~a,~b\n~c,x", "", ">/a|>/c"},

		{"expiry", "url,Expiration Time,expiredUrl\n~a,2021-01-01,", "url=url", ">/a" + until},
		{"lifetime", "url,expires_in\n~a,86400", "", "2! not a date"},
		{"expired", "url,Expired\n~a,true\n~b,false\n~c,2999-01-01", "", ">/a disabled|>/b|4! not understood"},
		{"German states", "url,Passwort,Gesperrt\n~a,geheim,ja", "", ">/a protected blocked"},
		{
			"nested states", `{"url":"~a","meta":{"banned":true,"password":"x"},"user":{"active":false}}`, "",
			">/a protected blocked",
		},
		{"Shlink's API", `{"shortUrls":{"data":[{"shortCode":"a","longUrl":"~a","visitsSummary":{"total":5},` +
			`"meta":{"validUntil":"2021-01-01T00:00:00+00:00","maxVisits":null}}]}}`, "", "a>/a" + until + " 5"},

		{"source", "source,destination,type\n/a,~a,301\n//b,~b,301\n/,~c,301", "", "a>/a|/b>/b|4! no path"},
		{"from", "From,To\n/a,~a", "", "a>/a"},
		{"source of visits", "source,url,title\nmail,~a,", "", ">/a"},
		{"mapped path", "old,destination\n/a,~a", "code=old", "a>/a"},

		{"YOURLS in a folder", `{"shorturl":"^go/a","url":"~a","timestamp":""}`, "", "a>/a"},
		{"another in a folder", "short url,url\n^go/a,~a", "", "go/a>/a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, rows := read(t, spelt(c.text), linkfile.Options{Map: strings.Fields(c.mapped)})
			expect(t, rows, strings.Split(c.want, "|")...)
		})
	}
}

func TestNotesOnWhatIsMissing(t *testing.T) {
	const page = `{"total":2,"data":[{"address":"a","target":"~a"}]}`
	for _, c := range []struct {
		text, note string
		want       bool
	}{
		{page, "2 links, but it holds 1", true},
		{"Links\n~a,b", "line 2 was read as one URL", true},
		{"Links\n\"~a,b\"", "read as one URL", false},
		{"\ufeff \r\n", "The file is empty", true},
		{"createdAt,shortUrl,longUrl,visits\n,https://s.example/a,~a,1", "have a visit limit", true},
		{`{"shortUrls":{"data":[{"shortCode":"a","longUrl":"~a"}]}}`, "have a visit limit", false},
		{"Short link,Destination URL\nhttps://dub.sh/a,~a", "have a password", true},
		{page + page, "but it holds", false},
		{`{"shortUrls":{"data":[{"longUrl":"~"}],"pagination":{"pagesCount":3}}}`, "3 pages, but it holds 1", true},
		{
			`{"shortUrls":{"data":[{"longUrl":"~"}],"pagination":{"pagesCount":3,"totalItems":25}}}`,
			"25 links, but it holds 1", true,
		},
		{"url,expires\n~,2030-01-01", "start of that day", true},
		{"url,created,expires\n~,2020-01-01,2030-01-01 00:00:00", "start of that day", false},
	} {
		file, _ := read(t, spelt(c.text), linkfile.Options{})
		if strings.Contains(strings.Join(file.Notes, "\n"), c.note) != c.want {
			t.Errorf("%q: the notes are %q", c.text, file.Notes)
		}
	}
}
