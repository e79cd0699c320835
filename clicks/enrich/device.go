package enrich

import (
	"strings"

	"linkledger/clicks"
)

// device names the kind of device, from an agent as plainAgent gives it. It is empty if nothing tells.
//
// The order matters, since an agent borrows the words of commoner devices: televisions and tablets often say "Mobile",
// and phones say "Linux", "Windows" or "Mac OS X".
func device(agent string, hinted hints) clicks.Device {
	model := androidModel(agent)
	switch {
	case hinted.hasFormFactor("TV") || namesTV(agent) || isTVModel(model):
		return clicks.TV
	case hinted.hasFormFactor("Tablet") || namesTablet(agent) || isTabletModel(model):
		return clicks.Tablet
	case hinted.hasFormFactor("Mobile") || hinted.isMobile || namesPhone(agent):
		return clicks.Mobile
	case containsAny(agent, " tv ", " tv/", " tv;", " tv)", "(dtv", " dtv", " stb"):
		// These come after phones, where they may be part of an app's name.
		return clicks.TV
	case strings.Contains(agent, "android") || hinted.os == android:
		return androidDevice(agent)
	case hinted.hasFormFactor("Desktop") || hinted.os != "" || namesDesktop(agent):
		return clicks.Desktop
	}
	return ""
}

// namesTV is true of televisions, and of the boxes, sticks and consoles that plug into them.
func namesTV(agent string) bool {
	return namesTVBrowser(agent) || containsAny(agent,
		"smarttv", "smart-tv", "smart tv", "smart_tv", "androidtv", "android tv", "googletv", "google tv",
		"appletv", "apple tv", "tvos", "opera tv", "webtv", "nettv", "kreatv", "philipstv", "tv safari",
		"web0s", "netcast", " viera", "bravia", "vidaa", "smartcast", "aquos-", "aquosbrowser", "roku/dvp", "crkey",
		"tvbrowser", "tv bro/", "espial/", " omi/", " sraf/", "dlnadoc", "qtembedded", "stbapp", "large screen",
		"xbox", "playstation 3", "playstation 4", "playstation 5", "nintendo wii",
	)
}

// namesTVBrowser is true of the standards by which televisions show web pages.
func namesTVBrowser(agent string) bool {
	return containsAny(agent, "hbbtv", "ce-html", "hybridcast", "inettvbrowser")
}

func namesTablet(agent string) bool {
	switch {
	case strings.Contains(agent, "windows nt"):
		// "Tablet PC" and "Touch" are also said by laptops. Only Windows RT, on ARM, was for tablets alone.
		return strings.Contains(agent, "; arm; trident") && !namesPhone(agent)
	case strings.Contains(agent, "silk/") && !namesPhone(agent):
		// Silk is Amazon's browser, which may name Linux or a Mac as its system.
		return true
	}
	// Android 3 ran on nothing but tablets.
	return containsAny(agent, "(ipad", " ipad", "tablet", "kindle", "playbook", "touchpad", "android 3.")
}

// namesPhone is true of phones, old and new, and of other devices that fit a pocket.
func namesPhone(agent string) bool {
	return containsAny(agent,
		"mobi", "iphone", " phone", "(phone", "ipod", "opera mini", "wpdesktop", "windows ce", "blackberry", "kaios",
		"symbian", "series60", "series40", "webos/", "palmos", "palmsource", "playstation vita", "playstation portable",
		"midp", "cldc", "j2me", "(brew", " brew", " wap", "/wap", "up.browser", "netfront", "obigo", "teleca", "docomo",
	)
}

func namesDesktop(agent string) bool {
	return containsAny(agent,
		"windows", "win9", "winnt", "macintosh", "mac os", "mac_p", "x11", "linux", "bsd", "sunos", "os/2", "haiku",
		"beos", "amiga", "morphos", "risc os",
	)
}

// androidDevice judges an Android device that has not said "Mobile". By convention, a browser that leaves the word out
// is on a tablet. Apps have no such convention, and most of them are on phones.
func androidDevice(agent string) clicks.Device {
	if containsAny(agent, "safari", "firefox", "opera") {
		return clicks.Tablet
	}
	return clicks.Mobile
}
