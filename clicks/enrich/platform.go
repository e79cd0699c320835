package enrich

import (
	"strings"

	"github.com/medama-io/go-useragent"
	names "github.com/medama-io/go-useragent/agents"

	"linkledger/clicks"
	"linkledger/domain"
)

// platform names a person's device, browser and OS. The parser answers only with its own constants.
func platform(parser *useragent.Parser, agent string) clicks.Audience {
	parsed := parser.Parse(agent)
	os := clicks.OS(parsed.OS())
	if parsed.IsMacOS() {
		os = "macOS"
	}
	return clicks.Audience{Device: device(parsed, agent), Browser: clicks.Browser(parsed.Browser()), OS: os}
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

// device goes by the OS where it can, because the parser takes Android tablets and televisions
// for phones, laptops with touch screens for tablets, and some in-app browsers for bots.
func device(parsed useragent.UserAgent, agent string) clicks.Device {
	if parsed.IsTV() {
		return clicks.TV
	}
	switch parsed.OS() {
	case names.OSAndroid:
		return androidDevice(agent)
	case names.OSIOS:
		if strings.Contains(agent, "iPad") {
			return clicks.Tablet
		}
		return clicks.Mobile
	case names.OSWindows, names.OSMacOS, names.OSChromeOS:
		return clicks.Desktop
	}
	switch parsed.Device() {
	case names.DeviceDesktop:
		return clicks.Desktop
	case names.DeviceMobile:
		return clicks.Mobile
	case names.DeviceTablet:
		return clicks.Tablet
	}
	return ""
}

// androidDevice follows Android's convention that only phones say "Mobile".
func androidDevice(agent string) clicks.Device {
	switch {
	case containsAny(agent, " TV", "AndroidTV", "BRAVIA", "; AFT", "CrKey"):
		return clicks.TV
	case containsAny(agent, "Mobi", "Opera Mini"):
		return clicks.Mobile
	}
	return clicks.Tablet
}
