package feed

import (
	"slices"
	"strings"
	"testing"

	utf "golang.org/x/text/encoding/unicode"
)

const urlhaus = `################
# A dump, by url, with dateadded #
################
# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter
"3","2026-01-02 03:04:05","http://bad.example/a,b","online","2026-01-02 03:04:05","malware_download",` +
	`"elf,mips","https://feed.example/url/3/","ann"
"2","2026-01-02 03:04:05","http://cleaned.example/x","offline","","malware_download",` +
	`"None","https://feed.example/url/2/","ann"
"1","2026-01-02 03:04:05","http://203.0.113.9:8080/i","online","","malware_download",` +
	`"None","https://feed.example/url/1/","ann"
`

func TestParseReadsEachFormat(t *testing.T) {
	online := []entry{"bad.example/a,b", "203.0.113.9:8080/i"}
	_, rows, _ := strings.Cut(urlhaus, "reporter\n")
	for name, c := range map[string]struct {
		text string
		want []entry
	}{
		"URLhaus":           {urlhaus, online},
		"bare header":       {strings.Replace(urlhaus, "# id", "id", 1), online},
		"no header":         {rows, online},
		"no final line end": {strings.TrimSpace(urlhaus), online},
		"other columns": {
			"URL Status;URL\nOnline;http://a.example/\nOFFLINE;http://b.example/\n",
			[]entry{"a.example/"},
		},
		"spaces round fields": {strings.ReplaceAll(urlhaus, `","`, `" , "`), online},
		"hosts": {
			"# c\n\n  BAD.Example. # why\n*.b.example\nbücher.example\n203.0.113.9\n2001:DB8::1\n",
			[]entry{"bad.example", "b.example", "xn--bcher-kva.example", "203.0.113.9", "[2001:db8::1]"},
		},
		"URLs": {
			"HTTPS://A.Example:443/X%41?q=1,2#f\nb.example/path\nftp://c.example/\n\"http://d.example/a,b\"\n",
			[]entry{"a.example/XA?q=1,2", "b.example/path", "d.example/a,b"},
		},
		"hosts file": {
			"127.0.0.1 localhost\n::1 ip6-localhost\n0.0.0.0 0.0.0.0\n0.0.0.0\ta.example b.example # c\n",
			[]entry{"a.example", "b.example"},
		},
		"only comments": {"# nothing yet\n", nil},
	} {
		for spelling, content := range spellings(t, c.text) {
			got, err := parse([]byte(content))
			if err != nil || got.unreadable > 0 || !slices.Equal(got.entries, c.want) {
				t.Errorf("%s, %s: got %+v, %v; want %q", name, spelling, got, err, c.want)
			}
		}
	}
}

func spellings(t *testing.T, text string) map[string]string {
	t.Helper()
	utf16 := func(order utf.Endianness, mark utf.BOMPolicy) string {
		encoded, err := utf.UTF16(order, mark).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	return map[string]string{
		"plain":           text,
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE":        utf16(utf.LittleEndian, utf.UseBOM),
		"UTF-16BE":        utf16(utf.BigEndian, utf.UseBOM),
		"UTF-16LE no BOM": utf16(utf.LittleEndian, utf.IgnoreBOM),
	}
}

func TestParseSkipsLinesThatAreNoEntry(t *testing.T) {
	for _, line := range []string{
		"com", "*.com", ".COM.", "co.uk", "github.io", "0.0.0.0 com", "2024", "1.5", "192.0.2.0/24",
		"two words", "http://",
		"http://a.example/x\tnote", "http://a.example/x http://b.example/",
		"http://a.example/" + strings.Repeat("x", maxLineBytes),
	} {
		got, err := parse([]byte("a.example\n" + line + "\n"))
		if err != nil || !slices.Equal(got.entries, []entry{"a.example"}) || got.firstUnreadable != 2 {
			t.Errorf("%.40q: got %.60q, first unreadable line %d, %v", line, got.entries, got.firstUnreadable, err)
		}
	}
}
