package clicks

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"linkledger/domain"
)

// NoKey is what a filter takes for the empty key: no referrer, or an unknown country.
const NoKey = "(none)"

// ParseKeyFilter reads a key as a person types it or an answer gives it. field names the input in an error.
func ParseKeyFilter(field string, dimension Dimension, text string) (KeyFilter, error) {
	key, err := domain.ParseLine(field, text, maxDimension)
	if err != nil || key == NoKey && dimension != ByTarget {
		return KeyFilter{Dimension: dimension}, err
	}
	if key == OtherKey {
		return KeyFilter{}, domain.InvalidValue(field, "must be one key; "+OtherKey+" stands for many")
	}
	switch dimension {
	case ByReferrer:
		key, err = parseReferrerKey(field, key)
	case ByCountry:
		key, err = parseCountryKey(field, key)
	case ByDevice:
		var traits domain.Traits
		traits, err = domain.TraitsText{Device: key}.Parse("")
		key = string(traits.Device)
	case ByTarget:
		key, err = parseTargetKey(field, key)
	}
	return KeyFilter{Dimension: dimension, Key: key}, err
}

func parseReferrerKey(field, text string) (string, error) {
	host := strings.ToLower(text)
	var err error
	if utf8.RuneCountInString(host) < len(host) {
		host, err = idna.Punycode.ToASCII(host)
	}
	if err != nil || strings.ContainsAny(host, "/:@ ") {
		return "", domain.InvalidValue(field, "must be a host such as news.example, or "+NoKey)
	}
	return host, nil
}

// parseCountryKey takes any two letters, as a click may have them from a proxy.
func parseCountryKey(field, text string) (string, error) {
	code := strings.ToUpper(text)
	if len(code) != 2 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return "", domain.InvalidValue(field, "must be a code of two letters such as DE, or "+NoKey)
	}
	return code, nil
}

func parseTargetKey(field, text string) (string, error) {
	number, err := strconv.ParseUint(text, 10, 8)
	if err != nil || number > domain.MaxTargets {
		return "", domain.InvalidValue(field, "must be a target's number, or 0 for the link's own url")
	}
	return strconv.FormatUint(number, 10), nil
}
