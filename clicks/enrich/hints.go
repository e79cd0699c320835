package enrich

import (
	"strings"

	names "github.com/medama-io/go-useragent/agents"

	"linkledger/clicks"
)

// hints is what a visitor's client hints say. Only browsers built on Chromium send them, and only over HTTPS.
// A value that is unknown or malformed says nothing.
type hints struct {
	browser     clicks.Browser
	os          clicks.OS
	isMobile    bool
	isHeadless  bool
	formFactors string
}

func readHints(sent clicks.Agent) hints {
	return hints{
		browser:     hintedBrowser(sent.Brands),
		os:          hintedOS(sent.Platform),
		isMobile:    sent.Mobile == "?1",
		isHeadless:  lists(sent.Brands, "HeadlessChrome"),
		formFactors: sent.FormFactors,
	}
}

func (h hints) hasFormFactor(name string) bool { return lists(h.formFactors, name) }

// lists reports whether a header such as `"Chromium";v="140", "Opera";v="120"` has the name.
func lists(header, name string) bool { return strings.Contains(header, `"`+name+`"`) }

// hintedBrowser knows only browsers that the parser also names, so that one browser is one row of the statistics,
// whether or not it sent hints.
func hintedBrowser(brands string) clicks.Browser {
	switch {
	case lists(brands, "Microsoft Edge"):
		return clicks.Browser(names.BrowserEdge)
	case lists(brands, "Opera") || lists(brands, "Opera GX") || lists(brands, "OperaMobile"):
		return clicks.Browser(names.BrowserOpera)
	case lists(brands, "Samsung Internet"):
		return clicks.Browser(names.BrowserSamsung)
	case lists(brands, "Vivaldi"):
		return clicks.Browser(names.BrowserVivaldi)
	case lists(brands, "YaBrowser"):
		return clicks.Browser(names.BrowserYandex)
	case lists(brands, "HuaweiBrowser"):
		return clicks.Browser(names.BrowserHuawei)
	}
	return ""
}

func hintedOS(platform string) clicks.OS {
	switch platform {
	case `"Android"`:
		return android
	case `"Chrome OS"`, `"Chromium OS"`:
		return chromeOS
	case `"Linux"`:
		return linux
	case `"macOS"`:
		return macOS
	case `"Windows"`:
		return windows
	}
	return ""
}
