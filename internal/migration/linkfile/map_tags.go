package linkfile

import (
	"cmp"
	"encoding/json"
	"strings"

	"linkledger/wire"
)

// tagSeparators are in order of preference: a cell is split on the first that it has.
const tagSeparators = ",|;"

// splitList reads a JSON array, or values with a separator, which is guessed if it is empty.
func splitList(text, separator string) (values []string, ok bool) {
	if text == "" || text == "[]" {
		return nil, true
	}
	if separator == "" && text[0] == '[' && json.Valid([]byte(text)) {
		return jsonList(text)
	}
	for _, candidate := range tagSeparators {
		if separator == "" && strings.ContainsRune(text, candidate) {
			separator = string(candidate)
		}
	}
	return nonEmpty(wire.Map(strings.Split(text, cmp.Or(separator, ",")), trim)), true
}

// jsonList takes strings, numbers and objects with a name, as in ["food", 2026, {"name": "print"}].
func jsonList(text string) (values []string, ok bool) {
	var items []any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&items) != nil {
		return nil, false
	}
	for _, item := range items {
		if object, isObject := item.(map[string]any); isObject {
			item = object["name"]
		}
		switch value := item.(type) {
		case json.Number:
			values = append(values, value.String())
		case string:
			values = append(values, value)
		default:
			return nil, false
		}
	}
	return nonEmpty(values), true
}

// TagNeedsQuotes reports whether a tag would be misread unless it is written in a JSON array.
func TagNeedsQuotes(tag string) bool {
	return strings.ContainsAny(tag, tagSeparators+"[\r\n") || tag != trim(tag)
}
