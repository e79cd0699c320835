package linkfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A source is a file that can be read as UTF-8 from its start, any number of times.
type source struct {
	file io.ReadSeeker
	// start is the length of the byte-order mark.
	start int64
	// encoding is nil for UTF-8, whose bad bytes must reach the row that they spoil.
	encoding encoding.Encoding
	note     string
}

func (s source) open() (io.Reader, error) {
	if _, err := s.file.Seek(s.start, io.SeekStart); err != nil {
		return nil, err
	}
	if s.encoding == nil {
		return s.file, nil
	}
	return s.encoding.NewDecoder().Reader(s.file), nil
}

// head gives enough of the file to recognise it.
func (s source) head() ([]byte, error) {
	in, err := s.open()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(in, 2*maxRecord))
}

func newSource(file io.ReadSeeker, name string) (source, error) {
	plain := source{file: file}
	named, err := htmlindex.Get(name)
	if name != "" && (err != nil || named == encoding.Replacement) {
		return plain, fmt.Errorf(
			"--encoding must be a name such as utf-8, utf-16le, windows-1252 or shift_jis, not %q", name,
		)
	}
	head, err := plain.head()
	if err != nil {
		return plain, err
	}
	if kind := packaging(head); kind != "" {
		return plain, fmt.Errorf("the file is %s, not text: unpack it, or save it as CSV", kind)
	}
	little, big := unicode.UTF16(
		unicode.LittleEndian, unicode.IgnoreBOM,
	), unicode.UTF16(
		unicode.BigEndian, unicode.IgnoreBOM,
	)
	const utf16Note, utf32Note = "The file was read as UTF-16.", "The file was read as UTF-32."
	switch even, odd := zeros(head); {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return source{file: file, start: 3}, nil
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
		return source{file, 4, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32Note}, nil
	case bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return source{file, 4, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), utf32Note}, nil
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return source{file, 2, little, utf16Note}, nil
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return source{file, 2, big, utf16Note}, nil
	case named == unicode.UTF8:
		return plain, nil
	case name != "":
		return source{file, 0, named, "The file was read as " + name + "."}, nil
	case odd > len(head)/8 && odd > 4*even:
		return source{file, 0, little, utf16Note}, nil
	case even > len(head)/8 && even > 4*odd:
		return source{file, 0, big, utf16Note}, nil
	}
	good, bad, err := countUTF8(plain)
	// Windows-1252 is hardly ever valid UTF-8 by chance, so a few good characters outweigh many bad ones.
	if bad > 10*good {
		return source{
			file,
			0,
			charmap.Windows1252,
			"The file is not UTF-8, so it was read as Windows-1252; --encoding names another.",
		}, err
	}
	return plain, err
}

// zeros counts NULs by position. In UTF-16, every ASCII character has one.
func zeros(head []byte) (even, odd int) {
	var counts [2]int
	for i, b := range head {
		if b == 0 {
			counts[i%2]++
		}
	}
	return counts[0], counts[1]
}

// countUTF8 counts the file's well-formed characters beyond ASCII, and its bytes that belong to none.
func countUTF8(s source) (good, bad int, err error) {
	in, err := s.open()
	if err != nil {
		return 0, 0, err
	}
	buffer, kept := make([]byte, bufferSize), 0
	for err == nil {
		var n int
		n, err = in.Read(buffer[kept:])
		rest := buffer[:kept+n]
		for len(rest) > 0 && (err != nil || len(rest) >= utf8.UTFMax) {
			r, size := utf8.DecodeRune(rest)
			if size > 1 {
				good++
			} else if r == utf8.RuneError {
				bad++
			}
			rest = rest[size:]
		}
		kept = copy(buffer, rest)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return good, bad, err
}

// packaging names the kinds of file that people take for CSV.
func packaging(head []byte) string {
	for magic, kind := range map[string]string{
		"PK\x03\x04": "a workbook (xlsx, ods) or a zip archive", "\xd0\xcf\x11\xe0": "a workbook (xls)", "%PDF-": "a PDF",
		"\x1f\x8b": "compressed with gzip", "\xfd7zXZ": "compressed with xz", "\x28\xb5\x2f\xfd": "compressed with zstd",
		"SQLite format 3\x00": "an SQLite database",
	} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return kind
		}
	}
	return ""
}

func isBinary(head string) bool {
	controls := 0
	for _, b := range []byte(head) {
		if b < ' ' && strings.IndexByte("\t\r\n\x1a", b) < 0 {
			controls++
		}
	}
	return controls > 2 && controls > len(head)/50
}
