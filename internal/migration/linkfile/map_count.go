package linkfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	// groupedCount has thousands, or lakhs, and perhaps a fraction of nothing.
	groupedCount = regexp.MustCompile(
		`^([1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:[ '’_\x{a0}\x{202f}\x{2009}]\d{3})+))(?:[.,]0{1,2})?$`,
	)
	decimalCount = regexp.MustCompile(`^(\d+)[.,]0+$`)
	powerCount   = regexp.MustCompile(`^\d+(?:[.,]\d+)?[eE]\+?\d{1,2}$`)

	errNotCount = errors.New("is not a whole number")
)

// A countReader reads click totals.
type countReader struct {
	// noDecimals is set once the file shows that it does not write every count as 12.000.
	noDecimals bool
}

// read takes 1.234 as thousands, since a count is whole, except in JSON, where a point is a point.
func (c *countReader) read(text string, isJSON bool) (int64, error) {
	if isBlank(text) {
		return 0, nil
	}
	digits := strings.TrimPrefix(text, "+")
	if isDigits(digits) {
		c.noDecimals = true
		return parseCount(digits)
	}
	grouped, decimal := groupedCount.FindStringSubmatch(digits), decimalCount.FindStringSubmatch(digits)
	if isJSON && !strings.Contains(digits, ",") && strings.Count(digits, ".") == 1 {
		grouped = nil
	}
	switch {
	case grouped != nil && decimal != nil && !c.noDecimals:
		return 0, errors.New("could be " + decimal[1] + " or " + fold(digits) + "; write it with digits alone")
	case grouped != nil:
		c.noDecimals = true
		return parseCount(fold(grouped[1]))
	case decimal != nil:
		return parseCount(decimal[1])
	case powerCount.MatchString(digits):
		n, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
		return parseCount(strconv.FormatFloat(n, 'f', -1, 64))
	}
	return 0, errNotCount
}

// parseCount leaves room for two counts to be added.
func parseCount(digits string) (int64, error) {
	n, err := strconv.ParseInt(digits, 10, 63)
	if err != nil {
		return 0, errNotCount
	}
	return n, nil
}
