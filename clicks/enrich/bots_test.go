package enrich

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"linkledger/clicks"
	"linkledger/internal/testing/publicdata"
)

// exampleBots returns the example agents of monperrus/crawler-user-agents.
func exampleBots(t *testing.T) []string {
	t.Helper()
	var crawlers []struct{ Instances []string }
	err := json.Unmarshal(publicdata.Read(t, "crawler-user-agents/crawler-user-agents.json"), &crawlers)
	if err != nil {
		t.Fatal(err)
	}
	var agents []string
	for _, crawler := range crawlers {
		agents = append(agents, crawler.Instances...)
	}
	return agents
}

// previewersAndTools is model-written.
func previewersAndTools() []string {
	return []string{
		"",
		" ",
		"-",
		"Mozilla/5.0",
		"curl/8.11.1",
		"Wget/1.25.0",
		"Go-http-client/2.0",
		"python-requests/2.32.3",
		"python-httpx/0.28.1",
		"okhttp/4.12.0",
		"axios/1.7.9",
		"node",
		"undici",
		"Java/21.0.5",
		"Dart/3.6 (dart:io)",
		"PostmanRuntime/7.43.0",
		"Mozilla/5.0 (Windows NT 10.0; Microsoft Windows 10.0.19045; en-GB) PowerShell/7.4.6",
		"Mozilla/5.0 (X11; Linux x86_64) " + blink + "HeadlessChrome/131.0.0.0 Safari/537.36",
		"Slackbot-LinkExpanding 1.0",
		"Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)",
		"Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)",
		"WhatsApp/2.24.25.77 A",
		"WhatsApp/2",
		"TelegramBot (like TwitterBot)",
		"facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)",
		// iMessage
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_11_1) AppleWebKit/601.2.4 (KHTML, like Gecko) Version/9.0.1 " +
			"Safari/601.2.4 facebookexternalhit/1.1 Facebot Twitterbot/1.0",
		"Twitterbot/1.0",
		"LinkedInBot/1.0 (compatible; Mozilla/5.0; Apache-HttpClient +http://www.linkedin.com)",
		"Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5 skype-url-preview@microsoft.com",
		"Mozilla/5.0 (compatible; MicrosoftPreview/2.0; +https://aka.ms/MicrosoftPreview)",
		"Pinterest/0.2 (+https://www.pinterest.com/bot.html)",
		"Mozilla/5.0 (compatible; redditbot/1.0; +http://www.reddit.com/feedback)",
		"http.rb/5.2.0 (Mastodon/4.3.2; +https://social.example/)",
		"Mozilla/5.0 (compatible; Bluesky Cardyb/1.1; +mailto:support@bsky.app)",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Bluesky Cardyb/1.1; " +
			"+mailto:support@bsky.app) Chrome/131.0.0.0 Safari/537.36",
		"Snap URL Preview Service; bot; snapchat; https://developers.snap.com/robots",
		"Viber/24.3.0",
		"facebookexternalhit/1.1;line-poker/1.0",
		"facebookexternalhit/1.1; kakaotalk-scrap/1.0; +https://devtalk.kakao.com/t/scrap/33984",
		"Synapse (bot; +https://github.com/matrix-org/synapse)",
	}
}

func TestPreviewersAndToolsAreBotsWithNoPlatform(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for _, agent := range previewersAndTools() {
		if got := e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: agent}}); got != (clicks.Audience{Bot: true}) {
			t.Errorf("%q: %+v", agent, got)
		}
	}
}

func TestNearlyAllExampleBotsAndEveryPreviewerAmongThemAreBots(t *testing.T) {
	t.Parallel()
	previewer := regexp.MustCompile(
		`(?i)slack|discord|whatsapp|telegram|facebook|twitter|linkedin|skype|teams|microsoftpreview|pinterest|` +
			`reddit|mastodon|bluesky|snapchat|snap url|viber|\bline\b`,
	)
	agents, e := exampleBots(t), newEnricher(t, "")
	bots, previewers := 0, 0
	for _, agent := range agents {
		// The examples include Facebook's in-app browser, which is a person.
		isPreviewer := previewer.MatchString(agent) && !strings.Contains(agent, "MetaIAB")
		if isPreviewer {
			previewers++
		}
		if e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: agent}}).Bot {
			bots++
		} else if isPreviewer {
			t.Errorf("not a bot: %s", agent)
		}
	}
	t.Logf("%d of %d are bots; %d name a chat or social service", bots, len(agents), previewers)
	if previewers == 0 || bots*100 < len(agents)*95 {
		t.Error("fewer than 95% are bots, or no previewer was tried")
	}
}

func TestOrdinaryBrowsersAreNotBotsAndHaveAPlatform(t *testing.T) {
	t.Parallel()
	agents, e := ordinaryBrowsers(), newEnricher(t, "")
	t.Logf("%d agents", len(agents))
	for _, agent := range agents {
		got := e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: agent}})
		if got.Bot || got.Device == "" || got.Browser == "" || got.OS == "" {
			t.Errorf("%s: %+v", agent, got)
		}
	}
}

func TestACarriersNameDoesNotMakeABot(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	const iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_2 like Mac OS X) " + webKit + "Mobile/22C152 "
	for suffix, want := range map[string]bool{
		"[FBAN/FBIOS;FBDV/iPhone15,2;FBCR/OrangeBotswana;FBID/phone;FBLC/en_GB]": false,
		"[FBAN/FBIOS;FBCR/Spider Robot Telecom;FBID/phone]":                      false,
		"[FBAN/FBIOS;FBCR/Talkbot]":                                              false,
		"[FBAN/FBIOS;FBCR/Talkbot":                                               false,
		"Chat/2.1 (carrier=Talkbot)":                                             false,
		"Chat/2.1 (Mascom Botswana)":                                             false,
		"[FBAN/FBIOS;FBCR/OrangeBotswana;FBID/phone] Examplebot/1.0":             true,
	} {
		agent := clicks.Agent{UserAgent: iPhone + suffix}
		if e.IsBot(agent) != want || e.Enrich(clicks.Visit{Agent: agent}).Bot != want {
			t.Errorf("%s: want bot to be %t", suffix, want)
		}
	}
}
