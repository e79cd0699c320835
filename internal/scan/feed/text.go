package feed

import (
	"bytes"
	"io"
	"strings"
	"unicode"

	"linkledger/internal/textfile"
)

// decode gives UTF-8 with Unix line ends.
func decode(content []byte) string {
	var text strings.Builder
	text.Grow(len(content))
	// The decoder replaces what it cannot read, so it never fails.
	_, _ = io.Copy(&text, textfile.NewReader(bytes.NewReader(content), nil))
	return text.String()
}

// trim removes space and invisible marks, such as the byte order mark of each file that was joined to make a feed.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
