package linkfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A jsonReader reads JSON: links, or pages of them, alone, in arrays or one after another.
type jsonReader struct {
	mapped mapping
	// isLines means that the file begins as JSON Lines.
	isLines bool
	isEmpty bool
}

const (
	// commentStarts begin a comment, or the fence around pasted JSON.
	commentStarts = "#/`"
	// betweenValues may part one top-level value from the next: spaces, commas, DOS's end of file, and the bytes of
	// a byte-order mark or a no-break space.
	betweenValues = " \t\r\n,\x1a\ufeff\u00a0"
)

// findJSON gives nil if the file is not JSON.
func findJSON(head string, mapped mapping) *jsonReader {
	start := trim(head)
	for start != "" && isByteIn(start[0], commentStarts) {
		_, rest, _ := strings.Cut(start, "\n")
		start = trim(rest)
	}
	switch {
	case start == "":
	case opensWith(start, '[', `{["]`):
		return &jsonReader{mapped: mapped}
	case isMostlyObjects(head):
		return &jsonReader{mapped: mapped, isLines: true}
	case opensWith(start, '{', `"}`):
		return &jsonReader{mapped: mapped}
	}
	return nil
}

// opensWith reports whether a text begins with a bracket and then, spaces aside, one of some bytes.
func opensWith(text string, bracket byte, next string) bool {
	rest := trim(text[1:])
	return text[0] == bracket && rest != "" && isByteIn(rest[0], next)
}

// isMostlyObjects reports whether at least half of the first lines are each a whole JSON object.
func isMostlyObjects(head string) bool {
	var objects, others int
	for l := range newTextReader(strings.NewReader(head)).lines {
		switch text := trim(l.text); {
		case text == "" || isByteIn(text[0], commentStarts) || objects+others == sampleRecords:
		case text[0] == '{' && json.Valid([]byte(text)):
			objects++
		default:
			others++
		}
	}
	return objects > 0 && objects >= others
}

func (j *jsonReader) kind() string {
	if j.isLines {
		return "JSON Lines"
	}
	return "JSON"
}

func (j *jsonReader) note() string {
	if j.isEmpty {
		return "The file is empty: either there were no links to export, or the export failed."
	}
	return ""
}

func (j *jsonReader) read(in io.Reader, yield func(record) bool) error {
	w := walker{
		scanner: scanner{textReader: newTextReader(in), oneLine: j.isLines},
		mapped:  j.mapped,
		queue:   queue{yield: yield},
	}
	for w.end == nil {
		switch {
		case isByteIn(w.current, betweenValues):
			w.advance()
		case isByteIn(w.current, commentStarts):
			comment := w.restOfLine()
			w.headings.see(comment.number, comment.text)
		default:
			if err := w.readTopLevelValue(); errors.Is(err, errStopped) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return w.err()
}

// readTopLevelValue yields the links of one value. Where each value has its own line, a broken one is a refused row.
// Anywhere else it ends the file, since nothing shows where the next value begins.
func (w *walker) readTopLevelValue() error {
	firstLine := w.lineNumber
	isBracketed := isByteIn(w.current, "{[")
	err := w.readItem(0)
	switch {
	case w.err() != nil:
		return w.err()
	case err == nil:
		w.oneLine = w.oneLine || w.lineNumber == firstLine
		return w.flush()
	case !errors.Is(err, errSyntax):
		return err
	case !w.oneLine && w.end != nil:
		return fmt.Errorf("the JSON breaks off at line %d; the file may have been cut short", w.lineNumber)
	case !w.oneLine:
		return fmt.Errorf("the JSON is broken at line %d", w.lineNumber)
	}
	rest := w.restOfLine()
	if !isBracketed {
		w.headings.see(firstLine, rest.text)
	}
	// The line's links are dropped, since the part that is missing may have closed them.
	w.waiting = []record{{line: firstLine, problem: err.Error()}}
	return w.flush()
}
