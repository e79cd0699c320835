package enrich

import (
	"regexp"
	"strings"
)

// maxModelLength bounds the work of matching a model. Real ones are shorter.
const maxModelLength = 48

// androidModel gives the "sm-t510" of "(linux; android 10; sm-t510 build/qp1a)", with any language that precedes it.
func androidModel(agent string) string {
	_, rest, found := strings.Cut(agent, "android")
	if !found {
		// UC Browser shortens the name.
		_, rest, _ = strings.Cut(agent, "; adr ")
	}
	rest, _, _ = strings.Cut(rest, ")")
	_, model, _ := strings.Cut(rest, ";")
	model, _, _ = strings.Cut(model, "build/")
	return model[:min(len(model), maxModelLength)]
}

// isTVModel is true of Android televisions and boxes, which look like phones or tablets in every other way.
func isTVModel(model string) bool {
	return containsAny(model, "_tv", "dongle", "projector", "chromecast") || tvWords.MatchString(model)
}

var tvWords = atWordEdge(
	`g?tv`, `\w{3,}tv\b`, `\w*box\b`, `stb`,
	`aft[a-z]`,        // Amazon
	`nexus player`,    // Google
	`mi ?box`, `mitv`, // Xiaomi
	`([hx]96|t95)(\D|$)`, `mxq`, `tx[369]\b`, `minix`, // boxes that are sold under many brands
)

// isTabletModel knows families of tablets. Small ones, and apps on any, say "Mobile" as a phone does.
func isTabletModel(model string) bool {
	if containsAny(model, "coolpad", "fone", "phonepad") {
		return false
	}
	return containsAny(model, "tab", "pad", "slate") || tabletWords.MatchString(model)
}

var tabletWords = atWordEdge(
	`p?mid ?[a-z]?\d`,                    // "mobile Internet device"
	` (7\.0|7\.85|8\.0|9\.7|10\.1)( |$)`, // the screen, in inches
	`[ab][13]-[78a]\d\d`, `iconia`,       // Acer
	`kf[a-z]{2,6}\b`,                               // Amazon
	`archos ?(70|80|97|101)`, `an\d{1,2}[a-z]?g\d`, // Archos
	`transformer`, `me[13]\d\d`, // Asus
	`nook`,                          // Barnes & Noble
	`nexus (7|9|10)\b`, `pixel c\b`, // Google
	`htc.flyer`,                 // HTC
	`-w[012]9\b`,                // Huawei
	`tb-?[a-z]?\d{3}`, `yt\d?-`, // Lenovo
	`lg-v[4579]\d\d`,               // LG
	`xoom`,                         // Motorola
	`pm[pt]\d{4}`,                  // Prestigio
	`sm-[tpx]\d`, `gt-(p\d|n[58])`, // Samsung
	`sgp`, // Sony
)

// atWordEdge tries its patterns only at the edges of words, which is several times quicker than everywhere.
func atWordEdge(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.Join(patterns, "|") + `)`)
}
