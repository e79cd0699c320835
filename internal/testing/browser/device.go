package browser

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// Resize sets the size of the window's inside, in CSS pixels.
func (b *Browser) Resize(width, height int) {
	b.t.Helper()
	must(b, "resize", chromedp.EmulateViewport(int64(width), int64(height)))
}

// Dark sets whether the person prefers dark colours.
func (b *Browser) Dark(dark bool) {
	b.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
}

// Zone sets the time zone, by its IANA name.
func (b *Browser) Zone(name string) {
	b.t.Helper()
	send(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
}

// DisableScripts switches JavaScript off for the pages that are opened from now on.
func (b *Browser) DisableScripts() {
	b.t.Helper()
	send(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// UserAgent sets what the browser calls itself.
func (b *Browser) UserAgent(name string) {
	b.t.Helper()
	send(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: name})
}

// ClearCookies forgets every cookie.
func (b *Browser) ClearCookies() {
	b.t.Helper()
	send(b, network.ClearBrowserCookies, cdp.Empty{})
}

// Screenshot saves the whole page as a PNG, making its folder if need be.
func (b *Browser) Screenshot(path string) {
	b.t.Helper()
	b.save(path, chromedp.FullScreenshot(100))
}

// ScreenshotWindow saves only what is in the window.
func (b *Browser) ScreenshotWindow(path string) {
	b.t.Helper()
	b.save(path, chromedp.CaptureScreenshot())
}

func (b *Browser) save(path string, capture chromedp.Action[[]byte]) {
	b.t.Helper()
	image := must(b, "take a screenshot", capture)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(path, image, 0o600); err != nil {
		b.t.Fatal(err)
	}
}
