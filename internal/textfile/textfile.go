// Package textfile turns the bytes of other people's files into text, for imports and for threat feeds.
package textfile

import (
	"bufio"
	"io"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// NewReader gives a file as UTF-8, with LF for every line ending. A byte-order mark says what the encoding is, and
// otherwise named does. If that is nil, bytes that are not UTF-8 pass unchanged, for the caller to judge.
func NewReader(file io.Reader, named encoding.Encoding) io.Reader {
	in := bufio.NewReaderSize(file, bufferSize)
	if named == nil {
		named = unmarkedEncoding(in)
	}
	return &lineEnds{in: transform.NewReader(in, unicode.BOMOverride(named.NewDecoder()))}
}

// unmarkedEncoding knows UTF-16 with no byte-order mark by the zero half of its first character.
func unmarkedEncoding(in *bufio.Reader) encoding.Encoding {
	first, _ := in.Peek(2) // The next read meets the same failure.
	switch slices.Index(first, 0) {
	case 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// lineEnds turns CRLF and CR into LF.
type lineEnds struct {
	in      io.Reader
	afterCR bool
}

func (r *lineEnds) Read(into []byte) (int, error) {
	n, err := r.in.Read(into)
	kept := into[:0]
	for _, b := range into[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !r.afterCR:
			kept = append(kept, b)
		}
		r.afterCR = b == '\r'
	}
	return len(kept), err
}
