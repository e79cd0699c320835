// Package browser lets a test use a site as a person would, in a real Chromium. Every method fails the test if it
// cannot do what it says, and anything that the browser complains of fails the test at its end.
package browser

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// patience bounds each step. It is long because a shared machine may stall.
const patience = time.Minute

// A Browser is one tab of a Chromium of its own. It is for one goroutine.
type Browser struct {
	t         testing.TB
	tab       context.Context
	watcher   *watcher
	downloads string
	scope     []string
}

// Start starts a browser with an empty profile, 1280 by 800, light and in UTC, and stops it when the test ends.
// Under -short it skips the test.
func Start(t testing.TB) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a real browser, which -short leaves out")
	}
	program := os.Getenv("LINKLEDGER_TEST_CHROMIUM")
	if program == "" {
		t.Fatal(
			"LINKLEDGER_TEST_CHROMIUM is not set. " +
				"Run `make test`, or set it to what `scripts/services chromium` prints.",
		)
	}
	b := &Browser{t: t, watcher: newWatcher(), downloads: t.TempDir()}
	b.launch(program)
	t.Cleanup(b.reportFaults)

	send(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	sendToBrowser(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: b.downloads, EventsEnabled: new(true),
	})
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		sendToBrowser(b, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
	}
	b.Resize(1280, 800)
	b.Dark(false)
	b.Zone("UTC")
	return b
}

func options(program string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE "+loopback),
		// Otherwise input is dropped until a new page has been drawn.
		chromedp.Flag("allow-pre-commit-input", true),
		chromedp.Flag("disable-smooth-scrolling", true),
		chromedp.Flag("lang", "en-GB"),
		// As root it will not start with its sandbox.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
}

func (b *Browser) launch(program string) {
	b.t.Helper()
	// Not the test's context, which ends before the faults are gathered. The allocator makes and removes the profile.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options(program)...)
	b.tab, _ = chromedp.NewContext(
		allocator, chromedp.WithListener(b.watcher.see), chromedp.WithListener(b.dismissDialog),
	)
	b.t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(b.tab, patience)
		defer cancel()
		_ = chromedp.Cancel(ctx) // If it does not close when asked, stop kills it.
		stop()
	})
	// A deadline on the first call would bound the browser's whole life.
	defer time.AfterFunc(patience, stop).Stop()
	if err := chromedp.ListenBrowser(b.tab, b.watcher.see); err != nil {
		b.t.Fatalf("%s did not start: %v", program, err)
	}
	if err := chromedp.Do(b.tab); err != nil {
		b.t.Fatalf("%s did not open a tab: %v", program, err)
	}
}

// dismissDialog keeps a dialog, which is a fault, from also hanging the test.
func (b *Browser) dismissDialog(event any) {
	if _, ok := event.(*page.EventJavascriptDialogOpening); ok {
		go func() {
			_, _ = chromedp.Call(b.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}()
	}
}

func (b *Browser) reportFaults() {
	// A round trip, so that whatever the page has already said has arrived.
	_, _ = try(b, chromedp.Evaluate[chromedp.Void]("0"))
	for _, fault := range b.watcher.faults() {
		b.t.Errorf("browser: %s", fault)
	}
}

// fail ends the test, saying what the person would be looking at.
func (b *Browser) fail(format string, args ...any) {
	b.t.Helper()
	seen, err := try(b, chromedp.Evaluate[string](`location.href + ", which shows:\n" + document.body?.innerText`))
	if err != nil {
		seen = fmt.Sprintf("%s, which cannot be read: %v", b.watcher.current().url, err)
	}
	b.t.Fatalf("%s\nThe page (status %d) is %s", fmt.Sprintf(format, args...), b.Status(), seen)
}
