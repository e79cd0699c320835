package linkfile

import (
	"bufio"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

var errSyntax = errors.New("it is not valid JSON")

// A scanner cuts JSON into values. Unlike encoding/json, it counts lines, bounds its memory and can resume after a bad
// line.
type scanner struct {
	in   *bufio.Reader
	line int
	// oneLine means that a value must end on the line where it began.
	oneLine bool
	// current is the next byte, unless end says why there is none.
	current byte
	end     error
	raw     []byte
}

func (s *scanner) advance() {
	previous := s.current
	if s.current, s.end = s.in.ReadByte(); previous == '\n' || previous == '\r' && s.current != '\n' {
		s.line++
	}
}

func (s *scanner) atLineEnd() bool { return s.end != nil || s.current == '\n' || s.current == '\r' }

func (s *scanner) restOfLine() string {
	for s.raw = s.raw[:0]; !s.atLineEnd(); {
		s.take()
	}
	return string(s.raw)
}

// peek gives the next byte that is not a space, or 0 at the end.
func (s *scanner) peek() byte {
	for s.end == nil && (s.current == ' ' || s.current == '\t' || !s.oneLine && s.atLineEnd()) {
		s.advance()
	}
	if s.end != nil {
		return 0
	}
	return s.current
}

// accept takes the next byte if it is the one given.
func (s *scanner) accept(b byte) bool {
	found := s.peek() == b
	if found {
		s.advance()
	}
	return found
}

// opensObjects reports whether the next value is an array that begins with an object.
func (s *scanner) opensObjects() bool {
	if s.peek() != '[' {
		return false
	}
	ahead, _ := s.in.Peek(64)
	return strings.HasPrefix(trim(string(ahead)), "{")
}

// take keeps the next byte, unless the value is already too long.
func (s *scanner) take() {
	if len(s.raw) <= maxRecord {
		s.raw = append(s.raw, s.current)
	}
	s.advance()
}

// value gives a string's text, nothing for null, and the JSON of anything else.
// What is too long or not UTF-8 is given as it is, for the row to be refused.
func (s *scanner) value() (string, error) {
	s.raw = s.raw[:0]
	var closed bool
	switch s.peek() {
	case '"':
		closed = s.takeString()
	case '[', '{':
		closed = s.takeNested()
	default:
		for s.end == nil && strings.IndexByte(",]} \t\r\n", s.current) < 0 {
			closed = true
			s.take()
		}
	}
	raw := string(s.raw)
	switch {
	case !closed:
		return "", errSyntax
	case len(raw) > maxRecord || !utf8.ValidString(raw):
		return raw, nil
	case raw == "null":
		return "", nil
	case raw[0] == '"' && !strings.Contains(raw, `\`):
		return raw[1 : len(raw)-1], nil
	case raw[0] == '"':
		var text string
		if json.Unmarshal(s.raw, &text) != nil {
			return "", errSyntax
		}
		return text, nil
	case !json.Valid(s.raw):
		return "", errSyntax
	}
	return raw, nil
}

func (s *scanner) takeString() bool {
	s.take()
	for escaped := false; !s.atLineEnd(); {
		b := s.current
		if s.take(); b == '"' && !escaped {
			return true
		}
		escaped = b == '\\' && !escaped
	}
	return false
}

func (s *scanner) takeNested() bool {
	for depth := 0; s.end == nil && (!s.oneLine || !s.atLineEnd()); {
		switch s.current {
		case '"':
			if !s.takeString() {
				return false
			}
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if s.take(); depth == 0 {
			return true
		}
	}
	return false
}
