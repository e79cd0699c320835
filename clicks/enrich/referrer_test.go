package enrich

import (
	"encoding/json"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"linkledger/clicks"
	"linkledger/internal/testing/publicdata"
)

func referrerCases() map[string]clicks.Host {
	longest := strings.Repeat("a.", 126) + "a"
	return map[string]clicks.Host{
		"https://example.org":                     "example.org",
		"HTTPS://WWW.Example.ORG.:8443/a?b#c":     "www.example.org",
		"https://example.org?to=a@other.example":  "example.org",
		`https://example.org\@other.example`:      "example.org",
		"https://ann:p@ss@example.org/":           "example.org",
		"https://Bücher.example/":                 "xn--bcher-kva.example",
		"https://b%C3%BCcher.example/":            "xn--bcher-kva.example",
		"https://faß.example。/":                   "xn--fa-hia.example",
		"https://my_blog.example/":                "my_blog.example",
		"https://163.com/":                        "163.com",
		"android-app://com.example.app/":          "com.example.app",
		"https://example.org/%E2%8":               "example.org",
		"https://example.org/\xff\x00 ":           "example.org",
		"https://" + longest + ".:65535":          clicks.Host(longest),
		"https://" + longest + "a/":               "",
		"https://ann:" + strings.Repeat("1", 500): "",

		"http://192.0.2.1/":            ipAddress,
		"http://192.0.2.1.:8080/":      ipAddress,
		"http://192.513/":              ipAddress,
		"http://3221225985/":           ipAddress,
		"http://0xC0000201/":           ipAddress,
		"http://0300.0.02.01/":         ipAddress,
		"http://%31%39%32.0.2.%31/":    ipAddress,
		"http://１９２。０。２。１/":            ipAddress,
		"http://ann@[2001:db8::1]:80/": ipAddress,
		"http://[fe80::1%25eth0]/":     ipAddress,
		"http://[::ffff:192.0.2.1]/":   ipAddress,
		"http://2001:db8::1/":          ipAddress,
		"android-app://192.0.2.1/":     ipAddress,

		"":                          "",
		"about:blank":               "",
		"file:///home/ann/a.html":   "",
		"/a?from=https://b.example": "",
		"https://ann:secret":        "",
		"https://exa mple.org/":     "",
		"https://<script>/":         "",
		"https://a..example/":       "",
		"https://example.org%2Fa/":  "",
		"https://example.or%6":      "",
		"https://\xff.example/":     "",
		"http://[junk]/":            "",
	}
}

func TestReferrerHosts(t *testing.T) {
	t.Parallel()
	for referrer, want := range referrerCases() {
		if got := referrerHost(referrer); got != want {
			t.Errorf("%q: got %q, want %q", referrer, got, want)
		}
	}
}

func TestALongReferrerCountsUnderItsHostWhereverItIsCut(t *testing.T) {
	t.Parallel()
	const origin = "https://news.example"
	referrer := origin + "/?q=" + strings.Repeat("%E2%82%AC€", 300)
	for end := len(origin); end <= len(referrer); end++ {
		if got := referrerHost(referrer[:end]); got != "news.example" {
			t.Fatalf("cut at %d: %q", end, got)
		}
	}
}

func TestWebPlatformURLsGiveTheirHost(t *testing.T) {
	t.Parallel()
	var entries []json.RawMessage
	if err := json.Unmarshal(publicdata.Read(t, "wpt-url/urltestdata.json"), &entries); err != nil {
		t.Fatal(err)
	}
	tried := 0
	for _, entry := range entries {
		var c struct{ Href, Protocol, Hostname string }
		if json.Unmarshal(entry, &c) != nil || c.Protocol != "http:" && c.Protocol != "https:" {
			continue
		}
		tried++
		want := clicks.Host(strings.TrimSuffix(c.Hostname, "."))
		if _, err := netip.ParseAddr(strings.Trim(c.Hostname, "[]")); err == nil {
			want = ipAddress
		} else if !plainHost.MatchString(string(want)) {
			want = ""
		}
		if got := referrerHost(c.Href); got != want {
			t.Errorf("%s: got %q, want %q", c.Href, got, want)
		}
	}
	t.Logf("%d URLs", tried)
	if tried < 100 {
		t.Error("too few URLs were tried")
	}
}

var (
	plainHost   = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	numericHost = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

func FuzzTheHostIsAlwaysPlain(f *testing.F) {
	for referrer := range referrerCases() {
		f.Add(referrer)
	}
	f.Fuzz(func(t *testing.T, referrer string) {
		host := string(referrerHost(referrer))
		if host != "" && (len(host) > 253 || !plainHost.MatchString(host) || numericHost.MatchString(host)) {
			t.Errorf("%q gives %q", referrer, host)
		}
	})
}
