package linkfile

import (
	"slices"
	"strings"
)

const (
	// maxCellLines bounds how far a closing quote is looked for.
	maxCellLines = 200
	brokenQuote  = "it has a quotation mark that is not closed, or not doubled"
)

// A splitter cuts lines into cells. Unlike encoding/csv, it resumes at the line after a broken quote, and bounds its
// memory.
type splitter struct {
	lines *lineReader
	// delimiter is empty if each line is one cell.
	delimiter string
	// destination is the column by which a swallowed row is recognised, or -1.
	destination int
	// taken are the lines after the first that the current record has used.
	taken []line
	size  int
}

// next gives the next record that is not empty.
func (s *splitter) next() (record, bool) {
	for {
		first, ok := s.lines.next()
		if !ok {
			return record{}, false
		}
		if first.tooLong {
			return record{line: first.number, problem: tooLong}, true
		}
		s.taken, s.size = nil, len(first.text)
		cells, ok := s.split(first.text)
		if !ok {
			s.lines.unread(s.taken)
			return record{line: first.number, problem: brokenQuote}, true
		}
		if filled(cells) > 0 {
			return record{line: first.number, cells: cells}, true
		}
	}
}

// filled gives the number of cells up to the last that has a value.
func filled(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if cell != "" {
			return i + 1
		}
	}
	return 0
}

// values gives the cells that are not empty.
func values(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

func (s *splitter) split(text string) ([]string, bool) {
	cells := make([]string, 0, 8)
	for {
		cell, rest, more := s.cut(text)
		if strings.HasPrefix(trim(cell), `"`) {
			quoted, after, closed := s.unquote(text[strings.IndexByte(text, '"')+1:])
			if !closed {
				return nil, false
			}
			junk, afterJunk, another := s.cut(after)
			switch {
			case trim(junk) == "":
				cell, rest, more = quoted, afterJunk, another
			// Database clients write tabs and never quote, so "Tea" for two is a title as it stands.
			case s.delimiter != "\t" || len(s.taken) > 0 || strings.Count(cell, `"`)%2 != 0:
				return nil, false
			}
		}
		if cells, text = append(cells, trim(cell)), rest; !more {
			return cells, true
		}
	}
}

func (s *splitter) cut(text string) (cell, rest string, more bool) {
	if s.delimiter == "" {
		return text, "", false
	}
	return strings.Cut(text, s.delimiter)
}

// unquote reads from after an opening quote to the closing one, which may be on a later line.
func (s *splitter) unquote(text string) (cell, rest string, closed bool) {
	inside, rest, closed := cutQuote(text)
	parts := []string{inside}
	for !closed {
		next, ok := s.lines.next()
		if !ok {
			return "", "", false
		}
		s.taken, s.size = append(s.taken, next), s.size+len(next.text)
		inside, rest, closed = cutQuote(next.text)
		if len(s.taken) > maxCellLines || s.size > maxRecord || s.isRow(inside) {
			return "", "", false
		}
		parts = append(parts, inside)
	}
	return strings.ReplaceAll(strings.Join(parts, "\n"), `""`, `"`), rest, true
}

// cutQuote cuts at the first quote that is not doubled.
func cutQuote(text string) (inside, rest string, closed bool) {
	for at := 0; ; at += 2 {
		n := strings.IndexByte(text[at:], '"')
		if n < 0 {
			return text, "", false
		}
		if at += n; !strings.HasPrefix(text[at+1:], `"`) {
			return text[:at], text[at+1:], true
		}
	}
}

// isRow reports whether a line within quotes is really a row, which two stray quotes would otherwise swallow.
func (s *splitter) isRow(text string) bool {
	if s.delimiter == "" {
		return true
	}
	cells := strings.Split(text, s.delimiter)
	if s.destination < 0 {
		return len(cells) > 1 && slices.ContainsFunc(cells, hasScheme)
	}
	return len(cells) > max(1, s.destination) && looksLikeURL(trim(cells[s.destination]))
}
