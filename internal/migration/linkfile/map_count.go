package linkfile

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// groupedCount matches 1,234 and 1.234 and 1 234, the Indian 1,23,456, and any of them with .00 after it.
	groupedCount = regexp.MustCompile(
		`^([1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:[ '’_\x{a0}\x{202f}\x{2009}]\d{3})+))(?:[.,]0{1,2})?$`,
	)
	// decimalCount matches 12.0 and 1.234E+03.
	decimalCount = regexp.MustCompile(`^\+?\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?$`)
)

// parseCount reads a whole number. So 1.234 has thousands, not decimals.
func parseCount(text string) (count int64, ok bool) {
	// This leaves room for two counts to be added.
	if n, err := strconv.ParseUint(text, 10, 62); err == nil || isBlank(text) {
		return int64(n), true
	}
	if m := groupedCount.FindStringSubmatch(text); m != nil {
		text = fold(m[1])
	}
	n, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // The pattern checks it.
	if !decimalCount.MatchString(text) || n != math.Trunc(n) || n > 1<<53 {
		return 0, false
	}
	return int64(n), true
}
