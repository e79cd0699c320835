package linkfile

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

var errSyntax = errors.New("it is not valid JSON")

// A scanner cuts JSON into values. A library's decoder would not do: it holds a value of any length in memory, and
// cannot go on after a bad line or a final comma.
type scanner struct {
	*textReader
	// oneLine means that a value must end on the line where it began.
	oneLine bool
}

// peek skips spaces and gives the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for (s.current == ' ' || s.current == '\t' || s.atLineEnd()) && s.canGoOn() {
		s.advance()
	}
	return s.current
}

// canGoOn reports whether the current byte may belong to the value being read.
func (s *scanner) canGoOn() bool { return s.end == nil && (!s.oneLine || !s.atLineEnd()) }

// accept skips the next byte if it is the one given.
func (s *scanner) accept(b byte) bool {
	found := s.peek() == b
	if found {
		s.advance()
	}
	return found
}

// atArrayOfObjects reports whether the next value is an array that begins with an object.
func (s *scanner) atArrayOfObjects() bool {
	ahead, _ := s.in.Peek(64) // Less is there at the end of the file.
	return s.current == '[' && strings.HasPrefix(trim(string(ahead)), "{")
}

// value gives a string's text, nothing for null, and the JSON of anything else.
// What is too long or not UTF-8 is given as it is, for its row to be refused.
func (s *scanner) value() (string, error) {
	s.kept = s.kept[:0]
	complete := s.keepValue()
	raw := string(s.kept)
	switch {
	case !complete:
	case len(raw) > maxRecord || !utf8.ValidString(raw):
		return raw, nil
	case raw == "null":
		return "", nil
	case raw[0] == '"' && !strings.Contains(raw, `\`):
		return raw[1 : len(raw)-1], nil
	case raw[0] == '"':
		return unescapeJSON(s.kept)
	case json.Valid(s.kept):
		return raw, nil
	}
	return "", errSyntax
}

func unescapeJSON(quoted []byte) (text string, err error) {
	if json.Unmarshal(quoted, &text) != nil {
		return "", errSyntax
	}
	return text, nil
}

// keepValue reads one value without checking it, and reports whether it came to its end.
func (s *scanner) keepValue() bool {
	switch s.peek() {
	case '"':
		return s.keepString()
	case '[', '{':
		return s.keepBracketed()
	}
	for s.end == nil && !isByteIn(s.current, ",]} \t\r\n") {
		s.keep()
	}
	return len(s.kept) > 0
}

func (s *scanner) keepString() bool {
	s.keep()
	for escaped := false; !s.atLineEnd(); s.keep() {
		if s.current == '"' && !escaped {
			s.keep()
			return true
		}
		escaped = s.current == '\\' && !escaped
	}
	return false
}

func (s *scanner) keepBracketed() bool {
	for depth := 0; s.canGoOn(); {
		switch s.current {
		case '"':
			if !s.keepString() {
				return false
			}
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		s.keep()
		if depth == 0 {
			return true
		}
	}
	return false
}
