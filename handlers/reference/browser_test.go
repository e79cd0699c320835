package reference_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/handlers/api"
	"linkledger/handlers/reference"
	"linkledger/internal/testing/browser"
)

func TestThePageInABrowser(t *testing.T) {
	server := httptest.NewServer(reference.New(api.Document(), "https://sho.example", ""))
	defer server.Close()
	b := browser.Start(t)
	b.Open(server.URL)

	b.Keys(browser.Tab)
	if got := b.Focused(); got != "Skip to the reference" {
		t.Errorf("the first stop is %q", got)
	}
	b.Within(".side").Click("Block a link")
	b.Within(":target").Click("Link")
	b.Within(":target").Shows("shortUrl")

	for _, width := range []int{1280, 960, 704, 320} {
		b.Resize(width, 700)
		var spare int
		b.Eval("document.documentElement.scrollWidth - document.documentElement.clientWidth", &spare)
		if spare > 0 {
			t.Errorf("at %d pixels the page scrolls sideways by %d", width, spare)
		}
	}

	b.Click("Contents")
	b.Within("#contents").Click("Audit")
	b.Within("#contents").Click("Get the public key")
	if !strings.HasSuffix(b.URL(), "#getPublicKey") {
		t.Errorf("the contents led to %s", b.URL())
	}
}
