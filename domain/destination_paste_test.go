package domain

import (
	"net/url"
	"testing"
)

func TestInvisibleCharactersThatComeWithAPasteAreDropped(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	const want = "https://example.org/menu"
	const invisible = "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2068\u2069\ufeff\u00ad\ufe0f\u3164\ufffc"
	for _, character := range invisible {
		hidden := string(character)
		for _, text := range []string{
			hidden + want, want + hidden, " " + hidden + " " + want + hidden + "\u00a0" + hidden + "\n",
			"https:" + hidden + "//example." + hidden + "org/" + hidden + "me" + hidden + "nu",
		} {
			if got, err := policy.Parse(text); got != want {
				t.Errorf("Parse(%+q) = %q, %v", text, got, err)
			}
		}
	}
	if got, err := policy.Parse("https://example.org/café\u200b\u200e"); got != "https://example.org/caf%C3%A9" {
		t.Errorf("after a letter with an accent: %q, %v", got, err)
	}
	if _, err := policy.Parse("\u200bhttps://s.\u200bexample/x"); causeOf(err) != "url-own-address" {
		t.Errorf("they hid our own address: %v", err)
	}
}

func TestInvisibleCharactersThatArePartOfTheTextAreKept(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	for _, name := range []string{
		"می\u200cروم", "അവന്\u200d", "ភាសា\u200bខ្មែរ", "👩\u200d💻", "❤\ufe0f", "1\ufe0f\u20e3", "🏳\ufe0f\u200d🌈",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		want := Destination("https://example.org/" + url.PathEscape(name))
		if got, err := policy.Parse("https://example.org/" + name + "\u200b"); got != want {
			t.Errorf("%+q gave %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestAMistypedSchemeNeverBecomesTheHost(t *testing.T) {
	policy := policyFor(t, "https://s.example", false)
	for want, texts := range map[Cause][]string{
		"url-scheme-doubled": {
			"http://https://example.org/a", "https://HTTP://example.org", "https://https//example.org/a",
			"https://http:/example.org", "https://https:example.org", "https://ftp://example.org/",
			"https://www.https://example.org/", "https://example.orghttps://example.org", "//https://example.org/",
		},
		"url-scheme-missing": {
			"https//example.org/a", "HTTP//example.org", "https;//example.org", "htps//a.example", "http/a.example",
		},
		"": {
			"https://example.org/out?to=http://example.net/a", "https://example.org?to=https://example.net/",
			"https://example.org/web/2020/https://example.net/", "https://example.org//a", "https://http.example/",
			"https.example/a", "httpbin.example//a", "example.org/out?to=http://example.net/a", "\u200b example.org",
		},
	} {
		for _, text := range texts {
			completed, _ := CompleteURL(text)
			got, err := policy.Parse(completed)
			if causeOf(err) != want || err == nil && string(got) != completed {
				t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
			}
		}
	}
}
