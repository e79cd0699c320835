package linkfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding"

	"linkledger/internal/textfile"
)

const (
	// maxRecord is well above the largest link that a server accepts.
	maxRecord  = 256 << 10
	tooLong    = "it is longer than 256 KiB"
	maxColumns = 1000
	// magicBytes is how much of a file mimetype is shown. Given more, it takes a CSV with "%PDF-" in a URL for a PDF.
	magicBytes = 16
)

// errStopped ends a reading when no more records are wanted.
var errStopped = errors.New("no more records are wanted")

// A readFunc reads a file from its start, and gives each record in turn. It stops at the first error of either.
type readFunc func(yield func(record) error) error

// A reader cuts one kind of file into records.
type reader struct {
	// kind is a word such as "CSV".
	kind string
	read readFunc
	// columns are a table's. JSON has them only in its records.
	columns *columns
	// note is empty unless the reader had to guess.
	note string
}

// A source is a file that can be read from its start, any number of times.
type source struct {
	file Input
	// encoding is nil unless the user named one.
	encoding encoding.Encoding
}

// text reads from the start.
func (s source) text() io.Reader {
	return textfile.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64), s.encoding)
}

// mistakenForText names the media types that people take for CSV.
var mistakenForText = map[string]string{
	"application/x-ole-storage": "a workbook (xls), or one with a password",
	"application/pdf":           "a PDF",
	"application/gzip":          "compressed with gzip",
	"application/x-xz":          "compressed with xz",
	"application/zstd":          "compressed with zstd",
	"application/vnd.sqlite3":   "an SQLite database",
}

var sqlDump = regexp.MustCompile(`(?m)^(?:(?:INSERT|REPLACE) (?:IGNORE )?INTO|CREATE TABLE) .*(?:\(|VALUES)`)

// chooseReader recognises a file by its beginning.
func chooseReader(s source, sheet string, mapped mapping) (reader, error) {
	start, err := io.ReadAll(io.LimitReader(s.text(), 2*maxRecord))
	head := string(start)
	mediaType := mimetype.Detect(start[:min(len(start), magicBytes)]).String()
	switch {
	case err != nil:
		return reader{}, err
	case mediaType == "application/zip":
		return workbookReader(s.file, sheet, mapped)
	case mistakenForText[mediaType] != "":
		return reader{}, fmt.Errorf("the file is %s, not text: unpack it, or save it as CSV",
			mistakenForText[mediaType])
	case sheet != "":
		return reader{}, errors.New("--sheet is for a workbook, and the file is not one")
	case strings.Count(head, "\x00") > max(2, len(head)/50):
		return reader{}, errors.New("the file is not text in UTF-8, UTF-16 or Windows-1252: " +
			"save it as CSV in UTF-8, or name its encoding with --encoding")
	case sqlDump.MatchString(head):
		return reader{}, errors.New("the file is a SQL dump; load it into a database and export the table of links, " +
			"as with: mysql --batch -e 'SELECT * FROM yourls_url' DATABASE > links.tsv")
	}
	if json, isJSON := jsonReader(s, head, mapped); isJSON {
		return json, nil
	}
	return textReader(s, head, mapped)
}
