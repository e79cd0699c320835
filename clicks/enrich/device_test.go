package enrich

import (
	"testing"

	"linkledger/clicks"
)

func androidAgent(model, product string) string {
	return "Mozilla/5.0 (Linux; Android 12; " + model + ") " + blink + "Chrome/140.0.0.0 " + product
}

// The agents are model-written.
func TestStatisticsAndTargetsNameTheSameRightDevice(t *testing.T) {
	t.Parallel()
	const mobile = "Mobile Safari/537.36"
	e := newEnricher(t, "")
	for want, agents := range map[clicks.Device][]string{
		clicks.TV: {
			"Mozilla/5.0 (Web0S; Linux/SmartTV) " + blink + "Chrome/87.0.4280.88 Safari/537.36",
			"HbbTV/1.5.1 (+DRM; Example; 55X; 1.0; 1.0;)",
			"HbbTV/1.1.1 (;;;;) Mozilla/5.0 (compatible; Example/3.0)",
			"Opera/9.80 (Linux mips; U; HbbTV/1.1.1 (; Example; ; ; ); en) Presto/2.10.250 Version/11.60",
			"Mozilla/5.0 (Windows NT 10.0; Win64; x64; Xbox; Xbox One) " + blink + "Chrome/140.0.0.0 Safari/537.36",
			androidAgent("BRAVIA 4K VH2", mobile),
			androidAgent("AFTKA Build/PS7633; wv", mobile),
			androidAgent("MIBOX4", mobile),
			androidAgent("X96Q", "Safari/537.36"),
		},
		clicks.Desktop: {
			"Mozilla/5.0 (Windows; U; Windows NT 6.1; en-US; rv:1.9.2) Gecko/20100101 Firefox/3.6",
			"Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Trident/4.0; Tablet PC 2.0)",
			"Mozilla/5.0 (X11; NetBSD amd64; rv:128.0) Gecko/20100101 Firefox/128.0",
			"Mozilla/5.0 (compatible; Konqueror/4.14; Linux) KHTML/4.14.2 (like Gecko)",
			windowsChrome + " Uniswap/1.0 Homebrew/4.4",
		},
		clicks.Tablet: {
			androidAgent("SM-X710 Build/UP1A; wv", mobile),
			androidAgent("Lenovo TB-8505F", mobile),
			androidAgent("Redmi Pad SE", mobile),
			androidAgent("BTV-W09", mobile),
			androidAgent("K", "Safari/537.36 [FB_IAB/FB4A;FBCR/T-Mobile;]"),
			"Mozilla/5.0 (Linux; U; en-gb; KFTHWI Build/JDQ39) " + blink + "Silk/3.15 Safari/535.19",
		},
		clicks.Mobile: {
			androidAgent("LG-H960", mobile),
			androidAgent("Coolpad 3622A", mobile),
			androidAgent("Nokia 8.1", mobile),
			androidAgent("Pixel 9", mobile+" Example TV 2.0"),
			"Opera/9.80 (Android; Opera Mini/7.0.1/191.2; U; en) Presto/2.12.423 Version/12.16",
			"Mozilla/5.0 (Windows Phone 8.1; ARM; Trident/7.0; Touch; rv:11.0; IEMobile/11.0) like Gecko",
			"Mozilla/5.0 (Windows NT 6.2; ARM; Trident/7.0; Touch; rv:11.0; WPDesktop) like Gecko",
			"UCWEB/2.0 (Linux; U; Adr 9; en-US; Example) U2/1.0.0 UCBrowser/10.9 U2/1.0.0 Mobile",
			"Example/1.0 Profile/MIDP-2.1 Configuration/CLDC-1.1",
		},
	} {
		for _, text := range agents {
			agent := clicks.Agent{UserAgent: text}
			counted := e.Enrich(clicks.Visit{Agent: agent})
			if _, targeted := e.Platform(agent); counted.Device != want || targeted != want {
				t.Errorf("%s: counted as %+v and targeted as %q, want %s", text, counted, targeted, want)
			}
		}
	}
}
