package feed

import (
	"bytes"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
)

// decode gives UTF-8 with Unix line ends.
func decode(content []byte) string {
	if order, isUTF16 := utf16Order(content); isUTF16 {
		// The decoder replaces what it cannot read, so it never fails.
		content, _ = utf.UTF16(order, utf.UseBOM).NewDecoder().Bytes(content)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
}

// utf16Order goes by the byte order mark or, failing that, by the zero half of a first character in ASCII.
func utf16Order(content []byte) (order utf.Endianness, isUTF16 bool) {
	switch {
	case len(content) < 2:
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}) || content[1] == 0:
		return utf.LittleEndian, true
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}) || content[0] == 0:
		return utf.BigEndian, true
	}
	return order, false
}

// trim removes space and invisible marks, such as the byte order mark of each file that was joined to make a feed.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
