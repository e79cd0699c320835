package linkfile_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"linkledger/internal/migration/linkfile"
)

// savings are ways of saving a file that suit every format.
func savings() map[string]func(string) string {
	encode := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			saved, _ := e.NewEncoder().String(text)
			return saved
		}
	}
	return map[string]func(string) string{
		"clean":        func(text string) string { return text },
		"bom":          encode(unicode.UTF8BOM),
		"utf-16":       encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"bare utf-16":  encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"windows-1252": encode(charmap.Windows1252),
		"crlf":         strings.NewReplacer("\n", "\r\n").Replace,
		"cr":           strings.NewReplacer("\n", "\r").Replace,
		"empty rows":   strings.NewReplacer("\n", "\n \n").Replace,
		"no ending":    strings.TrimSpace,
	}
}

func TestRows(t *testing.T) {
	type options = linkfile.Options
	mapped := func(entries ...string) options { return options{Map: entries} }
	giant := strings.Repeat("x", 1<<20)
	// In the texts, ~ stands for https://example.org/.
	for _, c := range []struct {
		name, text string
		options    options
		want       []string
	}{
		{name: "semicolons", text: "url;keyword\n~a,b;menu", want: []string{"menu>/a,b"}},
		{name: "pipes and a hint", text: "sep=|\nLONG_URL|Short Code\n~a|\u00a0menu ", want: []string{"menu>/a"}},
		{
			name: "titles and empty columns",
			text: "Links\nSource:,https://s.example\n,,,\n,Slug,,URL,\n,a,,~a,\n,,,,\n,Total,,,",
			want: []string{"a>/a"},
		},
		{
			name: "title above a dump", text: "Report\na\t~a\t\"Tea\" for two\t0000-00-00 00:00:00\t192.0.2.1\t3",
			want: []string{`a>/a <"Tea" for two> 3`},
		},
		{
			name: "joined files", text: "code,url\na,~a\n\ufeffcode,url\nb,~b",
			want: []string{"a>/a", "b>/b"},
		},
		{name: "pasted with a rule", text: "```csv\nurl,code\n---,-\n~a,a\n```", want: []string{"a>/a"}},
		{name: "title above a list", text: "Spring leaflet\n~a\n~b", want: []string{">/a", ">/b"}},
		{name: "sorted header", text: "a,~a\ncode,url\nz,~z", want: []string{"1! above the header", "z>/z"}},
		{name: "url is short", text: "url,target\nhttps://s.example/a,~b", want: []string{"a>/b"}},
		{"link is long", "url,link\nhttps://s.example/a,~x", mapped("url=link"), []string{"a>/x"}},
		{
			name: "one column", text: "URL\n~a,b\n\"~c,d\"\nexample.org/e\n~a,b\n~f g",
			want: []string{">/a,b", ">/c,d", ">/e", ">/a,b earlier 1", "6! not one URL"},
		},
		{name: "comment like a header", text: "# old, link\n~a,b", want: []string{">/a,b"}},
		{"named columns", "Who,Where,Name\na,~a,x", mapped("url=where", "code=WHO", "title="), []string{"a>/a"}},
		{"numbered columns", "Who,Where\na,~a", mapped("url=2", "code=1"), []string{"a>/a"}},
		{"no header", "~a;a\n~b;b", mapped("url=1", "code=2"), []string{"a>/a", "b>/b"}},
		{
			name: "exact codes",
			text: "short url,url\ns.example/a/b,~\nhttps://s.example/café,~\n/a%20b,~\nhttps://s.example/,~\n,~",
			want: []string{"a/b>/", "café>/", "a b>/", "5! no path", ">/"},
		},
		{
			name: "spoilt codes", text: "code,short url,url\n7,s.example/007,~\n1.23E+05,s.example/123e3,~\n'-a,,~",
			want: []string{"2! --map code=", "3! --map code=", "'-a>/"},
		},
		{
			name: "extra cells", text: "url,title\n~a,b,Lunch\n~a,b,\n~c,x\n~d",
			want: []string{"2! 3 cells", "3! 3 cells", ">/c <x>", ">/d"},
		},
		{
			name: "open quote", text: "url,title\n~a,\"x\n~b,y\n~c,\"z\"",
			want: []string{"2! quotation", ">/b <y>", ">/c <z>"},
		},
		{
			name: "two stray quotes", text: "url,title\n~a,\"x\n~b,y\n~c,5\"",
			want: []string{"2! quotation", ">/b <y>", `>/c <5">`},
		},
		{
			name: "line break", text: "title,url\r\n\"x\r\ny\",~a\r\nz,",
			want: []string{">/a <x y>", "4! no destination"},
		},
		{name: "stray byte", text: "url,title\n~a,café\n~b,caf\xe9", want: []string{">/a <café>", ">/b <café>"}},
		{"named encoding", "url,title\n~a,\xf7\xe0\xe9", options{Encoding: "windows-1251"}, []string{">/a <чай>"}},
		{name: "giant cell", text: "url,title\n~a," + giant + "\n~b,y", want: []string{"2! longer", ">/b <y>"}},
		{
			name: "giant value", text: `[{"url":"~a","title":"` + giant + `"},{"url":"~b"}]`,
			want: []string{"1! longer", ">/b"},
		},
		{
			name: "statuses", text: "url,status\n~a,SPAM\n~b,Inactive\n~c,pending\n~d,expired\n~e,Active\n~f",
			want: []string{">/a blocked", ">/b disabled", "4! not understood", ">/d disabled", ">/e", "7! ends before"},
		},
		{
			name: "flags",
			text: "url,Is Banned?,spam,password hash,deleted_at\n~a,no,1,NULL,\n~b,0,,secret,2026-02-03\n~c,maybe,,,",
			want: []string{">/a blocked", ">/b deleted protected", "4! not understood"},
		},
		{
			name: "repeats", text: "code,url\na,~a\nA,~b\na,~a\n,~a\n,~a",
			want: []string{"a>/a", "A>/b", "a>/a earlier 1", ">/a", ">/a earlier 1"},
		},
		{
			name: "two states", text: "code,url,banned\na,~a,no\na,~a,yes\nb,~b,no\nb,~b,perhaps",
			want: []string{"2! line 3", "3! line 2", "4! line 5", "5! not understood"},
		},
		{name: "two domains", text: "link,target\na.example/x,~a\nb.example/x,~b", want: []string{
			"2! line 3 with another destination or state; they are under different domains, so pick one with --domain",
			"3! line 2",
		}},
		{
			"one domain", "link,target\na.example/x,~a\nB.example:8080/x,~b", options{Domain: "b.example"},
			[]string{"x>/b"},
		},
		{"default domain", "domain,code,url\n,x,~a\nb.example,x,~b", options{Domain: "default"}, []string{"x>/a"}},
		{
			name: "bad lines", text: "{\"url\":\n{\"url\":\"~a\"}\n{\"url\":\"~b\n{\"url\":\"~c\"}\n{}",
			want: []string{"1! not valid JSON", ">/a", "3! not valid JSON", ">/c", "5! no destination"},
		},
		{
			name: "joined pages",
			text: `{"data":[{"address":"a","target":"~a"}]}{"data":[]}` + "\n" +
				`{"data":[{"address":"b","target":"~b"}]}`,
			want: []string{"a>/a", "b>/b"},
		},
		{
			name: "array of pages",
			text: `[{"data":[{"address":"a","target":"~a"}]},{"data":[{"address":"b","target":"~b"}]}]`,
			want: []string{"a>/a", "b>/b"},
		},
		{name: "a PDF's mark in a URL", text: "~%PDF-1", want: []string{">/%PDF-1"}},
		{name: "array of URLs", text: `["~a", 3]`, want: []string{"1! such as", "1! not a JSON object"}},
		{
			name: "clicks once",
			text: `{"link":"https://o.example/3xQ","custom_bitlinks":["https://o.example/fair"],` +
				`"long_url":"~","clicks":5}`,
			want: []string{"3xQ>/ 5", "fair>/"},
		},
		{name: "thousands", text: "url,clicks\n~a,12.000", want: []string{">/a 12000"}},
		{
			name: "a limit that may have decimals", text: "url,clicks,max clicks\n~a,1,12.000",
			want: []string{">/a 1 [visit-limit]"},
		},
		{
			name: "month first", text: "url,date\n~a,03/04/2026\n~b,3/14/26",
			want: []string{">/a 2026-03-04T00:00:00Z", ">/b 2026-03-14T00:00:00Z"},
		},
		{
			"day first", "url,expires\n~a,03/04/2026\n~b,3/14/26", options{Dates: "dmy", Zone: "+02:00"},
			[]string{">/a until 2026-04-02T22:00:00Z", "3! --dates dmy"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, rows := read(t, strings.ReplaceAll(c.text, "~", "https://example.org/"), c.options)
			expect(t, rows, c.want...)
		})
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		header, want string
		values       []string
	}{
		{"created", ">/ 2026-02-03T14:15:00Z", []string{
			"2026-02-03T14:15:00+0000", "2026-02-03 09:15-05", "2026-02-03t14:15z", "2026/2/3 2:15 p.m.",
			"03.02.2026 14:15",
			"Tue, 03 Feb 2026 14:15:00 GMT", "February 3rd, 2026 at 2:15\u202fPM", "3-Feb-26 14:15",
			"Tue Feb  3 14:15:00 UTC 2026",
			"2026-02-03 14:15:00 +0000 UTC", "Tue Feb 03 2026 15:15:00 GMT+0100 (Central European Time)", "1770128100",
			"1770128100000",
		}},
		{"created", ">/", []string{"", "NULL", `\N`, "0000-00-00 00:00:00", "0"}},
		{
			"expires", "2! not a date",
			[]string{
				"2026-02-30", "2026", "Feb 2026", "soon", "2026-02-03 14:15 CST", "2026-02-03 25:00", "13/13/2026",
				"20260203T141500Z", "46056.59375",
			},
		},
		{
			"clicks", ">/ 1234",
			[]string{
				"1,234", "1.234", "1 234", "1\u00a0234", "1'234", "1234.0", "1,234.00", "1.234,00", "1.234E+03",
				"+1234",
			},
		},
		{
			"max clicks", "2! not a whole number",
			[]string{"12.5", "-2", "1,23", "1.2k", "12,34,5", "99999999999999999999"},
		},
	} {
		for _, value := range c.values {
			t.Run(value, func(t *testing.T) {
				_, rows := read(t, "url;"+c.header+"\nhttps://example.org/;"+value, linkfile.Options{})
				expect(t, rows, c.want)
			})
		}
	}
}
