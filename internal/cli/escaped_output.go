package cli

import (
	"fmt"
	"io"
	"sync"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a terminal would obey a character rather than show it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// An escapedOutput writes each control character but the line feed as \uXXXX, so that text from a server or a file
// cannot send commands to a terminal. JSON keeps its value, since it has these characters only inside strings, where
// the escape means the same. Bytes that are not UTF-8 become U+FFFD.
type escapedOutput struct {
	out io.Writer

	mu sync.Mutex
	// partial is the start of a character that the last write cut in two.
	partial []byte
}

func (o *escapedOutput) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := append(o.partial, data...) //nolint:gocritic // What is left of text goes back into partial.
	escaped := make([]byte, 0, len(text))
	for utf8.FullRune(text) {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if r != '\n' && isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	o.partial = text
	if _, err := o.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(data), nil
}
