package enrich

import (
	"testing"

	"linkledger/clicks"
)

func TestPlatforms(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for _, c := range []struct {
		agent   string
		device  clicks.Device
		browser clicks.Browser
		os      clicks.OS
	}{
		{windowsChrome, clicks.Desktop, "Chrome", "Windows"},
		{windowsChrome + " Edg/140.0.0.0", clicks.Desktop, "Edge", "Windows"},
		{windowsChrome + " OPR/120.0.0.0", clicks.Desktop, "Opera", "Windows"},
		{
			"Mozilla/5.0 (Windows NT 10.0; WOW64; Trident/7.0; Touch; rv:11.0) like Gecko", clicks.Desktop, "IE",
			"Windows",
		},
		{
			"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) " + webKit + "Version/18.2 Safari/605.1.15",
			clicks.Desktop, "Safari", "macOS",
		},
		{"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0", clicks.Desktop, "Firefox", "Linux"},
		{
			"Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) " + blink + "Chrome/140.0.0.0 Safari/537.36", clicks.Desktop,
			"Chrome", "ChromeOS",
		},
		{
			"Mozilla/5.0 (iPhone; CPU iPhone OS 18_2 like Mac OS X) " + webKit + "Version/18.2 Mobile/15E148 " +
				"Safari/604.1", clicks.Mobile, "Safari", "iOS",
		},
		{
			"Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X) " + webKit + "CriOS/140.0.0.0 Mobile/15E148 Safari/604.1",
			clicks.Tablet, "Chrome", "iOS",
		},
		{
			"Mozilla/5.0 (Linux; Android 10; K) " + blink + "Chrome/140.0.0.0 Mobile Safari/537.36", clicks.Mobile,
			"Chrome", "Android",
		},
		{
			"Mozilla/5.0 (Linux; Android 10; K) " + blink + "Chrome/140.0.0.0 Safari/537.36", clicks.Tablet, "Chrome",
			"Android",
		},
		{
			"Mozilla/5.0 (Linux; Android 10; K) " + blink + "SamsungBrowser/27.0 Chrome/125.0.0.0 Mobile Safari/537.36",
			clicks.Mobile, "Samsung Browser", "Android",
		},
		{"Mozilla/5.0 (Android 14; Tablet; rv:140.0) Gecko/140.0 Firefox/140.0", clicks.Tablet, "Firefox", "Android"},
		{
			"Mozilla/5.0 (Linux; Android 9; AFTMM) " + blink + "Silk/112.3.1 like Chrome/112.0.0.0 Safari/537.36",
			clicks.TV, "Amazon Silk", "Android",
		},
		{
			"Mozilla/5.0 (SMART-TV; Linux; Tizen 6.0) " + blink + "SamsungBrowser/4.0 Chrome/76.0.3809.146 TV " +
				"Safari/537.36", clicks.TV, "Samsung Browser", "Linux",
		},
		{"Unheard-of Browser/1.0 (Unheard-of OS)", "", "", ""},
	} {
		want := clicks.Audience{Device: c.device, Browser: c.browser, OS: c.os}
		if got := e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: c.agent}}); got != want {
			t.Errorf("%s: got %+v, want %+v", c.agent, got, want)
		}
	}
}

func FuzzABotHasNoPlatformAndNoAgentPanics(f *testing.F) {
	e := newEnricher(f, "")
	for _, agent := range []string{windowsChrome, windowsChrome[:60], "Gecko \xff(((", "curl/8"} {
		f.Add(agent)
	}
	f.Fuzz(func(t *testing.T, agent string) {
		got := e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: agent}})
		if got.Bot && got != (clicks.Audience{Bot: true}) {
			t.Errorf("%q: %+v", agent, got)
		}
	})
}
