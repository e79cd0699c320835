package linkfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	// groupedCount matches 1,234 and 1.234 and 1 234, the Indian 1,23,456, and any of them with .00 after it.
	groupedCount = regexp.MustCompile(
		`^([1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:[ '’_\x{a0}\x{202f}\x{2009}]\d{3})+))(?:[.,]0{1,2})?$`,
	)
	// decimalCount matches 12.0 and 12,000.
	decimalCount = regexp.MustCompile(`^(\d+)[.,]0+$`)
	// powerCount matches 1.234E+03.
	powerCount = regexp.MustCompile(`^\d+(?:[.,]\d+)?[eE]\+?\d{1,2}$`)

	errNotCount = errors.New("is not a whole number")
)

// A countParser reads click totals.
type countParser struct {
	// noDecimals is set once the file shows that it does not write every count as 12.000.
	noDecimals bool
}

// parse takes 1.234 as thousands, since a count is whole, except in JSON, where a point is a point.
func (c *countParser) parse(text string, isJSON bool) (int64, error) {
	if isBlank(text) {
		return 0, nil
	}
	digits := strings.TrimPrefix(text, "+")
	if isDigits(digits) {
		c.noDecimals = true
		return parseDigits(digits)
	}
	grouped := groupedCount.FindStringSubmatch(digits)
	decimal := decimalCount.FindStringSubmatch(digits)
	if isJSON && !strings.Contains(digits, ",") && strings.Count(digits, ".") == 1 {
		grouped = nil
	}
	switch {
	case grouped != nil && decimal != nil && !c.noDecimals:
		return 0, errors.New("could be " + decimal[1] + " or " + fold(digits) + "; write it with digits alone")
	case grouped != nil:
		c.noDecimals = true
		return parseDigits(fold(grouped[1]))
	case decimal != nil:
		return parseDigits(decimal[1])
	case powerCount.MatchString(digits):
		n, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
		return parseDigits(strconv.FormatFloat(n, 'f', -1, 64))
	}
	return 0, errNotCount
}

// parseDigits leaves room for two counts to be added.
func parseDigits(digits string) (int64, error) {
	n, err := strconv.ParseInt(digits, 10, 63)
	if err != nil {
		return 0, errNotCount
	}
	return n, nil
}
