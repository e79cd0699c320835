package linkfile

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A source is a file that can be read as UTF-8 from its start, any number of times.
type source struct {
	file io.ReadSeeker
	decoding
}

// A decoding turns a file's bytes into UTF-8.
type decoding struct {
	// bom is the byte-order mark with which the file begins, if any.
	bom string
	// encoding is encoding.Nop for UTF-8, so that a bad byte reaches its row, and only that row is refused.
	encoding encoding.Encoding
	note     string
}

const (
	utf16Note       = "The file was read as UTF-16."
	utf32Note       = "The file was read as UTF-32."
	windows1252Note = "The file is not UTF-8, so it was read as Windows-1252; --encoding names another."
)

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	// decodingsByBOM has UTF-32 before UTF-16, since its mark begins with the same bytes.
	decodingsByBOM = []decoding{
		{"\xef\xbb\xbf", encoding.Nop, ""},
		{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32Note},
		{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), utf32Note},
		{"\xff\xfe", utf16LE, utf16Note},
		{"\xfe\xff", utf16BE, utf16Note},
	}

	// mistakenForText names the media types that people take for CSV.
	mistakenForText = map[string]string{
		"application/zip":           "a workbook (xlsx, ods) or a zip archive",
		"application/x-ole-storage": "a workbook (xls)",
		"application/pdf":           "a PDF",
		"application/gzip":          "compressed with gzip",
		"application/x-xz":          "compressed with xz",
		"application/zstd":          "compressed with zstd",
		"application/vnd.sqlite3":   "an SQLite database",
	}
)

// magicBytes is how much of a file mimetype is shown. Given more, it takes a CSV with "%PDF-" in a URL for a PDF.
const magicBytes = 16

func (s source) open() (io.Reader, error) {
	_, err := s.file.Seek(int64(len(s.bom)), io.SeekStart)
	return s.encoding.NewDecoder().Reader(s.file), err
}

// head gives enough of the file to recognise it.
func (s source) head() (string, error) {
	in, err := s.open()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(in, 2*maxRecord))
	return string(head), err
}

// newSource finds a file's encoding: by its byte-order mark, else by the name that the user gave, else by its bytes.
func newSource(file io.ReadSeeker, name string) (source, error) {
	raw := source{file, decoding{encoding: encoding.Nop}}
	named, err := htmlindex.Get(name)
	if name != "" && (err != nil || named == encoding.Replacement) {
		return raw, fmt.Errorf(
			"--encoding must be a name such as utf-8, utf-16le, windows-1252 or shift_jis, not %q", name)
	}
	head, err := raw.head()
	mediaType := mimetype.Detect([]byte(head[:min(len(head), magicBytes)])).String()
	byBOM := slices.IndexFunc(decodingsByBOM, func(d decoding) bool { return strings.HasPrefix(head, d.bom) })
	switch {
	case err != nil:
		return raw, err
	case mistakenForText[mediaType] != "":
		return raw, fmt.Errorf("the file is %s, not text: unpack it, or save it as CSV", mistakenForText[mediaType])
	case byBOM >= 0:
		return source{file, decodingsByBOM[byBOM]}, nil
	case named == unicode.UTF8:
		return raw, nil
	case name != "":
		return source{file, decoding{encoding: named, note: "The file was read as " + name + "."}}, nil
	case hasZerosAt(1, head):
		return source{file, decoding{encoding: utf16LE, note: utf16Note}}, nil
	case hasZerosAt(0, head):
		return source{file, decoding{encoding: utf16BE, note: utf16Note}}, nil
	}
	isUTF8, err := raw.isMostlyUTF8()
	if !isUTF8 {
		return source{file, decoding{encoding: charmap.Windows1252, note: windows1252Note}}, err
	}
	return raw, err
}

// hasZerosAt reports whether many pairs of bytes have a zero at one place, 0 or 1, and few at the other.
// That is how ASCII looks in UTF-16.
func hasZerosAt(place int, head string) bool {
	var zeros [2]int
	for i, b := range []byte(head) {
		if b == 0 {
			zeros[i%2]++
		}
	}
	return zeros[place] > len(head)/8 && zeros[place] > 4*zeros[1-place]
}

// isMostlyUTF8 reads the whole file. Windows-1252 is hardly ever valid UTF-8 by chance, so one well-formed character
// beyond ASCII outweighs ten bad bytes.
func (s source) isMostlyUTF8() (bool, error) {
	in, err := s.open()
	if err != nil {
		return false, err
	}
	characters := bufio.NewReaderSize(in, bufferSize)
	var good, bad int
	for {
		switch r, size, err := characters.ReadRune(); {
		case err != nil:
			return bad <= 10*good, exceptEOF(err)
		case size > 1:
			good++
		case r == utf8.RuneError:
			bad++
		}
	}
}

// isBinary reports whether over 2% of the bytes are control characters that text does not have.
func isBinary(head string) bool {
	controls := 0
	for _, b := range []byte(head) {
		if b < ' ' && !isByteIn(b, "\t\r\n\x1a") {
			controls++
		}
	}
	return controls > 2 && controls > len(head)/50
}
