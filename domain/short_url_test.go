package domain

import (
	"strings"
	"testing"
)

// checkShortURLs takes texts by the code that they name, or by the cause of their refusal.
func checkShortURLs(t *testing.T, baseURL, requestHost string, cases map[string][]string) {
	t.Helper()
	reader, err := NewShortURLs(baseURL)
	if err != nil {
		t.Fatal(err)
	}
	for want, texts := range cases {
		for _, text := range texts {
			code, err := reader.Read(text, requestHost)
			if got := string(code.Exact) + string(causeOf(err)); got != want {
				t.Errorf("Read(%.80q) = %q, %v; want %s", text, code, err, want)
			}
		}
	}
}

func TestAShortURLIsReadAsAVisitWouldBe(t *testing.T) {
	checkShortURLs(t, "https://s.example", "", map[string][]string{
		"sale": {
			"sale", " sale\n", "/sale", "sale/", "sale+", "sale?from=https://other.example/x", "s.example/sale",
			"//s.example/sale", "https://s.example/sale", "HTTP://S.Example.:80/sale/", "s.example:443/sale#top",
			"<https://s.example/sale>", "(“https://s.example/sale”).", "\u200bhttps://s.example/sale%E2%80%8B",
			"https://s.example/%73ale", "https://s.example/x/../sale", "https://s.example/sale&utm_source=a/b",
		},
		"~summer~2Fsale": {
			"https://s.example/summer/sale", "/summer/sale", "https://s.example/summer%2Fsale", "~summer~2Fsale",
		},
		"link-not-ours": {
			"https://other.example/sale", "other.example/sale", "//other.example/sale", "intranet/sale",
			"https://s.example.other.example/sale", "https://www.s.example/sale", "https://s.example:8443/sale",
			"https://s.example@other.example/sale", `https://other.example\@s.example/sale`,
			"https://other.example/https://s.example/sale", "other.example/sale?from=https://s.example/sale",
		},
		"invalid-value": {
			"", "/", "https://", "s.example", "https://s.example", "https://s.example/", "ftp://s.example/sale",
			"https://s.example//sale",
			"https://s.example/console/links/sale", "sale.html", "sale?" + strings.Repeat("a", 9000),
		},
	})
}

func TestAShortURLMustBeUnderTheBasePath(t *testing.T) {
	checkShortURLs(t, "https://example.org/go", "example.org", map[string][]string{
		"sale":          {"sale", "/sale", "/go/sale", "example.org/go/sale", "https://example.org/go/sale/"},
		"go":            {"go", "https://example.org/go/go"},
		"link-not-ours": {"https://example.org/sale", "https://example.org/golf/sale", "example.org/go/../sale"},
		"invalid-value": {"https://example.org/go", "https://example.org/go/"},
		"~go~2Fsale":    {"https://example.org/go/go/sale"},
	})
}

func TestTheHostByWhichWeWereReachedIsOurs(t *testing.T) {
	checkShortURLs(t, "https://s.example/go", "old.example:443", map[string][]string{
		"sale":          {"https://old.example/go/sale", "https://s.example/go/sale"},
		"link-not-ours": {"https://old.example/sale", "https://other.example/go/sale"},
	})
	checkShortURLs(t, "https://s.example/go", "127.0.0.1:8080", map[string][]string{
		"sale":          {"http://127.0.0.1:8080/go/sale", "http://127.0.0.1:8080/sale", "localhost:8080/sale"},
		"link-not-ours": {"http://127.0.0.1:9090/sale"},
	})
}
