package enrich

import (
	"testing"

	"linkledger/clicks"
)

// The cases share an Enricher and repeat user agents, so a cache that left a hint out of its key would fail them.
func TestClientHints(t *testing.T) {
	t.Parallel()
	const (
		onLinux  = "Mozilla/5.0 (X11; Linux x86_64) " + blink + "Chrome/140.0.0.0 Safari/537.36"
		onIPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_2 like Mac OS X) " + webKit + "Version/18.2 Mobile/15E148 " +
			"Safari/604.1"
	)
	onPhone := androidAgent("K", "Mobile Safari/537.36")
	onTablet := androidAgent("K", "Safari/537.36")
	person := func(device clicks.Device, browser clicks.Browser, os clicks.OS) clicks.Audience {
		return clicks.Audience{Device: device, Browser: browser, OS: os}
	}
	e := newEnricher(t, "")
	for _, c := range []struct {
		name  string
		agent clicks.Agent
		want  clicks.Audience
	}{
		{"none", clicks.Agent{UserAgent: onLinux}, person(clicks.Desktop, "Chrome", "Linux")},
		{
			"a tablet that asks for desktop sites",
			clicks.Agent{UserAgent: onLinux, Platform: `"Android"`},
			person(clicks.Tablet, "Chrome", "Android"),
		},
		{
			"a phone that asks for desktop sites",
			clicks.Agent{UserAgent: onLinux, Platform: `"Android"`, Mobile: "?1"},
			person(clicks.Mobile, "Chrome", "Android"),
		},
		{
			"a Chromebook that says Linux",
			clicks.Agent{UserAgent: onLinux, Platform: `"Chrome OS"`, Mobile: "?0"},
			person(clicks.Desktop, "Chrome", "ChromeOS"),
		},
		{
			"a browser that poses as Chrome",
			clicks.Agent{UserAgent: onLinux, Brands: `"Chromium";v="140", "Not=A?Brand";v="24", "Vivaldi";v="7"`},
			person(clicks.Desktop, "Vivaldi", "Linux"),
		},
		{
			"a headless browser that poses as Chrome",
			clicks.Agent{UserAgent: onLinux, Brands: `"HeadlessChrome";v="140", "Chromium";v="140"`},
			clicks.Audience{Bot: true},
		},
		{
			"unknown and malformed values",
			clicks.Agent{UserAgent: onLinux, Brands: `"<b>";v=`, Mobile: "yes", Platform: `"Mine"`, FormFactors: "TV"},
			person(clicks.Desktop, "Chrome", "Linux"),
		},
		{"a phone", clicks.Agent{UserAgent: onPhone, Mobile: "?1"}, person(clicks.Mobile, "Chrome", "Android")},
		{
			"a small tablet",
			clicks.Agent{UserAgent: onPhone, Mobile: "?1", FormFactors: `"Tablet", "EInk"`},
			person(clicks.Tablet, "Chrome", "Android"),
		},
		{
			"a tablet that says Desktop",
			clicks.Agent{UserAgent: onTablet, Mobile: "?0", Platform: `"Android"`, FormFactors: `"Desktop"`},
			person(clicks.Tablet, "Chrome", "Android"),
		},
		{
			"a computer that poses as an iPhone",
			clicks.Agent{UserAgent: onIPhone, Mobile: "?0", Platform: `"Linux"`},
			person(clicks.Mobile, "Safari", "iOS"),
		},
		{
			"a tool that sends a browser's hints",
			clicks.Agent{UserAgent: "curl/8.11.1", Brands: `"Microsoft Edge";v="140"`, Platform: `"Windows"`},
			clicks.Audience{Bot: true},
		},
	} {
		if got := e.Enrich(clicks.Visit{Agent: c.agent}); got != c.want || e.IsBot(c.agent) != c.want.Bot {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
		if os, device := e.Platform(c.agent); !c.want.Bot && (os != targetOS(c.want.OS) || device != c.want.Device) {
			t.Errorf("%s: targeted as %q and %q, want %+v", c.name, os, device, c.want)
		}
	}
}
