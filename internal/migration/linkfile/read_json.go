package linkfile

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A document is the layout of JSON: links, or pages of them, alone, in arrays or one after another.
type document struct {
	mapped mapping
	// isLines means that the file begins as JSON Lines.
	isLines bool
	isEmpty bool
}

// findDocument gives nil if the file is not JSON.
func findDocument(head string, mapped mapping) *document {
	objects, others := 0, 0
	lines := newLineReader(strings.NewReader(head))
	for l, ok := lines.next(); ok && objects+others < sampleRecords; l, ok = lines.next() {
		if text := trim(l.text); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
			objects++
		} else if text != "" && !isRemark(text[0]) {
			others++
		}
	}
	for head = trim(head); isRemark(head[0]); {
		_, rest, _ := strings.Cut(head, "\n")
		if head = trim(rest); head == "" {
			return nil
		}
	}
	second := trim(head[1:]) + " "
	isArray := head[0] == '[' && strings.IndexByte(`{["]`, second[0]) >= 0
	isLines := !isArray && objects > 0 && objects >= others
	if !isArray && !isLines && (head[0] != '{' || strings.IndexByte(`"}`, second[0]) < 0) {
		return nil
	}
	return &document{mapped: mapped, isLines: isLines}
}

// isRemark recognises, by its first byte, a comment or the fence around pasted JSON.
func isRemark(first byte) bool { return first == '#' || first == '/' || first == '`' }

func (d *document) kind() string {
	if d.isLines {
		return "JSON Lines"
	}
	return "JSON"
}

func (d *document) note() string {
	if d.isEmpty {
		return "The file is empty: either there were no links to export, or the export failed."
	}
	return ""
}

func (d *document) read(in io.Reader, yield func(record) bool) error {
	w := walker{
		scanner: scanner{in: bufio.NewReaderSize(in, bufferSize), line: 1, oneLine: d.isLines},
		mapped:  d.mapped,
		queue:   queue{yield: yield},
	}
	for w.advance(); w.end == nil; {
		// Pages may be parted by commas, or by the byte-order marks of joined files.
		if strings.IndexByte(" \t\r\n,\x1a\xef\xbb\xbf\xc2\xa0", w.current) >= 0 {
			w.advance()
			continue
		}
		line, first := w.line, w.current
		if isRemark(first) {
			w.section.see(line, w.restOfLine())
			continue
		}
		err := w.item(0)
		if err == nil {
			err = w.flush()
		}
		switch {
		case w.end != nil && !errors.Is(w.end, io.EOF):
			return w.end
		case errors.Is(err, errStopped):
			return nil
		case errors.Is(err, errNested), errors.Is(err, errStatusOrCode):
			return err
		case err == nil:
			w.oneLine = w.oneLine || w.line == line
		case !w.oneLine && w.end != nil:
			return fmt.Errorf("the JSON breaks off at line %d; the file may have been cut short", w.line)
		case !w.oneLine:
			return fmt.Errorf("the JSON is broken at line %d", w.line)
		default:
			if text := w.restOfLine(); first != '{' && first != '[' {
				w.section.see(line, text)
			}
			// What is missing from the line may have closed its links.
			w.waiting = nil
			if !yield(record{line: line, problem: err.Error()}) {
				return nil
			}
		}
	}
	if errors.Is(w.end, io.EOF) {
		return nil
	}
	return w.end
}
