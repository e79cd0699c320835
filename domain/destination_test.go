package domain

import (
	"strings"
	"testing"
)

func policyFor(t testing.TB, baseURL string, allowPrivate bool) DestinationPolicy {
	t.Helper()
	policy, err := NewDestinationPolicy(baseURL, allowPrivate)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestDestinationsKeepTheirBytes(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	for _, text := range []string{
		"https://example.org", "HTTP://Example.ORG:80/A/../b", "https://example.org./", "https://example.org/?",
		"https://example.org/#",
		"https://example.org/a+b?c=d+e&f", "https://example.org/100%", "https://example.org/%e9%2520",
		`https://example.org/"a"\b{c}|^`,
		"https://example.org/@me?mail=a@b", "https://my_host.example/", "https://r3---sn-x.example/",
		"https://xn--bcher-kva.example/",
		"http://198.51.100.7:8080/", "http://[2001:db8::1]/", "https://s.example.org/", "https://sub.s.example/",
		"https://s.example:8443/",
		"https://example.org/" + strings.Repeat("a", 8192-20),
	} {
		if got, err := policy.Parse(text); err != nil || string(got) != text {
			t.Errorf("Parse(%.60q) = %.60q, %v", text, got, err)
		}
	}
}

func TestDestinationsBecomeASCII(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	for text, want := range map[string]Destination{
		"https://example.org/a b":          "https://example.org/a%20b",
		"https://bücher.example:443/größe": "https://xn--bcher-kva.example:443/gr%C3%B6%C3%9Fe",
		"https://faß.example?é#é":          "https://xn--fa-hia.example?%C3%A9#%C3%A9",
		"https://ｅxample。org/":             "https://example.org/",
	} {
		if got, err := policy.Parse(" \t" + text + " \n"); err != nil || got != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRefusedDestinations(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	for want, texts := range map[Cause][]string{
		"required": {"", "  "},
		"url-scheme-missing": {
			"example.org/menu", "//example.org", "example.org:8080/menu", "/menu", "localhost:3000",
		},
		"url-scheme-unsupported": {
			"javascript:alert(1)", "data:text/html,x", "ftp://example.org/", "mailto:a@example.org", "tel:123",
		},
		"url-host-missing": {
			"https:example.org", "https:/example.org", "https:///example.org", "https://", `https:\\example.org`,
			"https://?a",
		},
		"url-credentials": {
			"https://bank.example@other.example/", "https://a:b@example.org", "https://@example.org",
			`https://a.example\@b.example`,
		},
		"url-control-character": {
			"https://example.org/a\r\nSet-Cookie: b", "https://exam\tple.org", "https://example.org/\x00",
			"https://example.org/\u0091a",
		},
		"url-damaged": {"https://example.org/\xff", "https://example.org/\ufffd"},
		"url-too-long": {
			"https://example.org/" + strings.Repeat("a", 8192-19), "https://example.org/" + strings.Repeat("é", 1400),
		},
		"url-own-address": {
			"https://s.example/x", "http://S.Example", "https://s.example.:443/x", "https://ｓ.example/x",
		},
		"url-host-invalid": {
			"https://example.org:99999/", "https://exa mple.org", "https://example.org /a", "https://a..example/",
			"https://./", `https://example.org\a`,
			"https://%65xample.org/", "http://1.2.3.4.5/", "http://[::1%25eth0]/", "https://a／b.example/",
			"https://a＠b.example/", "https://:80/",
			"https://" + strings.Repeat("a.", 125) + "test/", "https://" + strings.Repeat("é.", 40) + "test/",
		},
		"url-private-address": {
			"http://127.1/", "http://2130706433/", "http://0x7f.0.0.1/", "http://0177.0.0.1/", "http://127.0.0.1./",
			"http://①②⑦.0.0.1/", "http://0/",
			"http://localhost/", "http://LOCALHOST./", "http://app.localhost/", "http://10.1.2.3/",
			"http://172.16.0.1/", "http://192.168.1.1/",
			"http://169.254.1.1/", "http://100.64.0.1/", "http://224.0.0.1/", "http://255.255.255.255/",
			"http://[::1]/", "http://[::]/",
			"http://[::ffff:127.0.0.1]/", "http://[::10.0.0.1]/", "http://[64:ff9b::a00:1]/",
			"http://[2002:c0a8:101::]/", "http://[fe80::1]/", "http://[fd00::1]/",
		},
	} {
		for _, text := range texts {
			if got, err := policy.Parse(text); causeOf(err) != want {
				t.Errorf("Parse(%.60q) = %.60q, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestABaseURLWithAPathOwnsOnlyThatPath(t *testing.T) {
	policy := policyFor(t, "https://example.org/go", false)
	for path, own := range map[string]bool{
		"/go": true, "/go/x": true, "/a/../go/x": true, "/%67o/x": true, "//go/x": true, `/go\x`: true,
		"/": false, "/golf": false, "/a/go/x": false, "/go/../a": false,
	} {
		if _, err := policy.Parse("https://example.org" + path); (causeOf(err) == "url-own-address") != own {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAnIntranetMayUsePrivateAddressesButNotOurOwn(t *testing.T) {
	policy := policyFor(t, "http://127.0.0.1:8080", true)
	for text, want := range map[string]Cause{
		"http://10.0.0.1/": "", "http://127.0.0.1:9090/": "", "http://127.1:8080/x": "url-own-address",
	} {
		if _, err := policy.Parse(text); causeOf(err) != want {
			t.Errorf("Parse(%q): %v; want %q", text, err, want)
		}
	}
}

func FuzzAnAcceptedDestinationIsPrintableAndStable(f *testing.F) {
	for _, seed := range []string{
		"https://bücher.example/größe?a b#c", "http://0x8.8.8.8:/", "https://a\u00adb/", "http://[2001:db8::1]:80",
	} {
		f.Add(seed)
	}
	policy := policyFor(f, "https://s.example", false)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := policy.Parse(text)
		if err != nil {
			return
		}
		if strings.ContainsFunc(string(first), func(r rune) bool { return r <= ' ' || r > '~' }) {
			t.Fatalf("%q became %q, which is not printable ASCII", text, first)
		}
		if second, err := policy.Parse(string(first)); err != nil || second != first {
			t.Fatalf("%q became %q, and then %q, %v", text, first, second, err)
		}
	})
}
