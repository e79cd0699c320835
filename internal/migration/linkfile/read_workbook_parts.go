package linkfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A workbook is a zip archive of XML parts. They are read here, within limits, since any owner can upload one:
// excelize would spend gigabytes on some files of 10 KB, and ends a damaged sheet early with no error.

const (
	maxUnpacked = 128 << 20
	// maxElement bounds the XML of one row, of one text, and of the lists of sheets and of styles.
	maxElement = 1 << 20
	// maxElements bounds the rows of a sheet, its hyperlinks, and the workbook's texts.
	maxElements = 1 << 20
	maxDepth    = 32
	maxSheets   = 100
	maxFormats  = 1000
	// maxFormat is the longest number format that Excel takes.
	maxFormat = 255
)

var errWorkbookTooLarge = fmt.Errorf("it is over the limit of %d MiB unpacked, or of its sheets, rows, texts or styles",
	maxUnpacked>>20)

// readElements decodes each element of a part that has one of the names, holding one at a time.
// A missing part has none.
func readElements[T any](archive *zip.Reader, part, names string, yield func(T) error) error {
	file, err := archive.Open(part)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	in := &io.LimitedReader{R: file, N: maxElement}
	decoder := xml.NewDecoder(in)
	for depth, count := 0, 0; err == nil; {
		in.N = maxElement
		var token xml.Token
		token, err = decoder.Token()
		start, isStart := token.(xml.StartElement)
		_, isEnd := token.(xml.EndElement)
		switch {
		case isEnd:
			depth--
		case isStart && !oneOf(start.Name.Local, names):
			depth++
		case isStart:
			count++
			var element T
			err = decoder.DecodeElement(&element, &start)
			if err == nil {
				if err := yield(element); err != nil {
					return err
				}
			}
		}
		if in.N == 0 || depth > maxDepth || count > maxElements {
			err = errWorkbookTooLarge
		}
	}
	return workbookError(exceptEOF(err))
}

// workbookError is nil if its cause is.
func workbookError(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the file is a zip archive or a workbook, but cannot be read as .xlsx (%w): "+
		"unpack it, or save it as CSV", cause)
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Target string `xml:"Target,attr"`
}

// relationsOf gives the parts and the URLs that a part refers to, by their IDs.
func relationsOf(archive *zip.Reader, part string) (map[string]string, error) {
	targets := map[string]string{}
	list := path.Join(path.Dir(part), "_rels", path.Base(part)+".rels")
	return targets, readElements(archive, list, "Relationship", func(r relation) error {
		targets[r.ID] = r.Target
		return nil
	})
}

// A richText is plain, or else in runs that each have their own font.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// escapedCharacter matches one such as _x000D_, which is a carriage return.
var escapedCharacter = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (t richText) String() string {
	return escapedCharacter.ReplaceAllStringFunc(t.Plain+strings.Join(t.Runs, ""), func(escaped string) string {
		character, _ := strconv.ParseUint(escaped[2:6], 16, 16) // The pattern checks it.
		return string(rune(character))
	})
}
