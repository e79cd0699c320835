package redirect

import (
	"strings"
	"unicode"

	"linkledger/domain"
)

// parsePath finds the code in a visit's path, and whether a + asks for its preview.
// It drops what a sentence around a link leaves stuck to its end.
func parsePath(path string) (code domain.Code, preview, ok bool) {
	if code, ok = domain.ParseCode(strings.TrimPrefix(path, "/")); ok {
		return code, false, true
	}
	name := strings.TrimRightFunc(strings.TrimPrefix(path, "/"), isClosing)
	name, preview = strings.CutSuffix(name, "+")
	code, ok = domain.ParseCode(name)
	return code, preview, ok
}

func isClosing(r rune) bool {
	return strings.ContainsRune("/.,;:!?)]}>'\"*`…。、，．；：！？", r) || unicode.In(r, unicode.Pe, unicode.Pf, unicode.Pi, unicode.Zs)
}
