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
	in *textReader
	// delimiter is empty if each line is one cell.
	delimiter string
	// urlColumn is the column of destinations, or -1 if that is not known yet.
	urlColumn int
	// extraLines are those after the first that the current record has used. size counts the bytes of all of them.
	extraLines []line
	size       int
}

// records yields each record that is not empty.
func (s *splitter) records(yield func(record) bool) {
	for first := range s.in.lines {
		r := s.recordFrom(first)
		isEmpty := r.problem == "" && filledWidth(r.cells) == 0
		if !isEmpty && !yield(r) {
			return
		}
	}
}

func (s *splitter) recordFrom(first line) record {
	if len(first.text) > maxRecord {
		return record{line: first.number, problem: tooLong}
	}
	s.extraLines = nil
	s.size = len(first.text)
	cells, ok := s.split(first.text)
	if !ok {
		s.in.givenBack = slices.Concat(s.extraLines, s.in.givenBack)
		return record{line: first.number, problem: brokenQuote}
	}
	return record{line: first.number, cells: cells}
}

// filledWidth counts the cells up to the last that has a value.
func filledWidth(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if cell != "" {
			return i + 1
		}
	}
	return 0
}

// split gives the cells of the record that begins with a line, or false if its quotes are broken.
func (s *splitter) split(text string) ([]string, bool) {
	cells := make([]string, 0, 8)
	for {
		cell, rest, more := s.cut(text)
		if strings.HasPrefix(trim(cell), `"`) {
			quoted, afterQuote, closed := s.unquote(text[strings.IndexByte(text, '"')+1:])
			tail, afterTail, another := s.cut(afterQuote)
			// Database clients write tabs and never quote, so there the title "Tea" for two is taken as it stands.
			quotesAreText := s.delimiter == "\t" && len(s.extraLines) == 0 && strings.Count(cell, `"`)%2 == 0
			switch {
			case closed && trim(tail) == "":
				cell, rest, more = quoted, afterTail, another
			case !closed || !quotesAreText:
				return nil, false
			}
		}
		cells = append(cells, trim(cell))
		if !more {
			return cells, true
		}
		text = rest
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
		next := s.in.nextLine()
		s.extraLines = append(s.extraLines, next)
		s.size += len(next.text)
		inside, rest, closed = cutQuote(next.text)
		parts = append(parts, inside)
		isLast := s.in.end != nil && len(s.in.givenBack) == 0
		if isLast && !closed || len(s.extraLines) > maxCellLines || s.size > maxRecord || s.looksLikeRow(inside) {
			return "", "", false
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "\n"), `""`, `"`), rest, s.in.err() == nil
}

// cutQuote cuts at the first quote that is not doubled.
func cutQuote(text string) (inside, rest string, closed bool) {
	for at := 0; ; at += len(`""`) {
		n := strings.IndexByte(text[at:], '"')
		if n < 0 {
			return text, "", false
		}
		at += n
		if !strings.HasPrefix(text[at+1:], `"`) {
			return text[:at], text[at+1:], true
		}
	}
}

// looksLikeRow reports whether a line within quotes is really a row, which two stray quotes would otherwise swallow.
func (s *splitter) looksLikeRow(text string) bool {
	if s.delimiter == "" {
		return true
	}
	cells := strings.Split(text, s.delimiter)
	if s.urlColumn < 0 {
		return len(cells) > 1 && slices.ContainsFunc(cells, hasScheme)
	}
	return len(cells) > max(1, s.urlColumn) && looksLikeURL(trim(cells[s.urlColumn]))
}
