package enrich

import (
	"cmp"
	"strings"

	"github.com/medama-io/go-useragent"

	"linkledger/clicks"
	"linkledger/domain"
)

// These names are stored with clicks, and statistics group by them, so they must not change.
const (
	android  clicks.OS = "Android"
	chromeOS clicks.OS = "ChromeOS"
	iOS      clicks.OS = "iOS"
	linux    clicks.OS = "Linux"
	macOS    clicks.OS = "macOS"
	windows  clicks.OS = "Windows"
)

// system names the OS, from the parser's answer and the agent as plainAgent gives it.
func system(parsed useragent.UserAgent, agent string, hinted hints) clicks.OS {
	os := clicks.OS(parsed.OS())
	if parsed.IsMacOS() {
		os = macOS
	}
	switch {
	case hinted.os == android && os != iOS:
		// An Android browser that asks for desktop sites names another system in its agent.
		return android
	case os != "" && os != linux:
		// No other hint overrules the agent, so that a scanner which poses as an iPhone is taken for one.
		return os
	}
	return cmp.Or(missedSystem(agent), hinted.os, os)
}

// missedSystem finds the systems that the parser misses in an agent with an unusual beginning, as apps often have.
func missedSystem(agent string) clicks.OS {
	switch {
	case strings.Contains(agent, "windows phone"):
		// Its agents also name Android and the iPhone.
		return ""
	case containsAny(agent, "android", "; adr "):
		return android
	case containsAny(agent, "(iphone", "(ipad", "(ipod"):
		return iOS
	case strings.Contains(agent, "windows nt"):
		return windows
	case strings.Contains(agent, "macintosh"):
		return macOS
	}
	return ""
}

// targetOS gives a system as targets name it. It is empty for one that no target can name.
func targetOS(os clicks.OS) domain.OS {
	for _, named := range domain.OperatingSystems() {
		if strings.EqualFold(string(named), string(os)) {
			return named
		}
	}
	return ""
}
