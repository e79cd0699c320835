package browser

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Open goes to an address, and waits for the page to load.
func (b *Browser) Open(url string) {
	b.t.Helper()
	before := b.watcher.now()
	result := send(b, page.Navigate, page.NavigateParams{URL: url})
	if result.ErrorText != "" && b.watcher.status(document{loader: result.LoaderID}) == 0 || result.IsDownload {
		b.fail("could not open %s: %s", url, result.ErrorText)
	}
	if result.LoaderID != "" { // Otherwise only the fragment has changed.
		b.awaitPage(before, "opening "+url)
	}
}

// Press clicks the visible button or link with that text or label, or else the first that contains it,
// and waits for the page that it leads to.
func (b *Browser) Press(text string) {
	b.t.Helper()
	before := b.watcher.now()
	b.click(ask[point](b, "button", text), 1)
	b.awaitPage(before, "pressing "+text)
}

// Click is Press for what stays on the page, such as a summary, a copy button or a link to a fragment.
func (b *Browser) Click(text string) {
	b.t.Helper()
	b.click(ask[point](b, "button", text), 1)
	ask[bool](b, "drawn")
}

// DoublePress is Press with a double click. The second click comes after the server has answered the first,
// but the answer is held back until then, so that the click cannot land on the next page.
func (b *Browser) DoublePress(text string) {
	b.t.Helper()
	at, before := ask[point](b, "button", text), b.watcher.now()
	send(b, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
	}})
	b.click(at, 1)
	if !b.watcher.await(func(now progress) bool { return now.held > before.held }) {
		b.fail("nothing answered after pressing %s", text)
	}
	b.click(at, 2)
	send(b, fetch.Disable, cdp.Empty{})
	b.awaitPage(before, "pressing "+text+" twice")
}

// Download clicks a button or link, and gives the file that the browser saves.
func (b *Browser) Download(text string) []byte {
	b.t.Helper()
	before := b.watcher.now()
	b.click(ask[point](b, "button", text), 1)
	b.watcher.await(func(now progress) bool {
		return now.downloads > before.downloads || now.documents > before.documents && !now.loading
	})
	now := b.watcher.now()
	if now.downloads == before.downloads || now.download.State != browser.DownloadProgressStateCompleted {
		b.fail("pressing %s saved no file", text)
	}
	content, err := os.ReadFile(filepath.Join(b.downloads, now.download.GUID))
	if err != nil {
		b.fail("could not read the download: %v", err)
	}
	return content
}

func (b *Browser) click(at point, count int) {
	b.t.Helper()
	must(b, "click", chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(count)))
}

func (b *Browser) awaitPage(before progress, after string) {
	b.t.Helper()
	if !b.watcher.await(func(now progress) bool { return now.documents > before.documents && !now.loading }) {
		b.fail(
			"no new page loaded after %s. Fields that the browser would not send: %q",
			after, ask[[]string](b, "invalid"),
		)
	}
	ask[bool](b, "drawn") // Autofocus waits for that.
}
