package linkfile

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"linkledger/wire"
)

const (
	// noDelimiter is one that text does not have, so that each line is one cell.
	noDelimiter = "\x1f"
	// spaces stands for any run of spaces and tabs.
	spaces = " "
	// maxCellLines bounds how far a closing quote is looked for.
	maxCellLines = 200
)

var (
	spaceAfterQuote = regexp.MustCompile(`" +([,;|\t]|$)`)
	errBrokenQuote  = errors.New("it has a quotation mark that is not closed, or not doubled")

	// textKinds name the files of each delimiter that is not one of CSV's.
	textKinds = map[string]string{"\t": "TSV", noDelimiter: "list of URLs", spaces: "_redirects"}
)

// textReader reads CSV, TSV, a _redirects file or a list of URLs.
func textReader(s source, head string, mapped mapping) (reader, error) {
	cutBy := func(delimiter string) grid { return textGrid(s, head, delimiter) }
	if rules := cutBy(spaces); !mapped.has(fieldURL) && isRedirects(rules.sample) {
		t := newTable(rules, 0, ruleHeaders, mapped)
		t.columns.usePaths(0)
		return t.reader()
	}
	return findTable(wire.Map([]string{",", ";", "\t", "|"}, cutBy), cutBy(noDelimiter), mapped)
}

func textGrid(s source, head, delimiter string) grid {
	read := func(yield func(record) error) error { return newSplitter(s.text(), delimiter).read(yield) }
	return grid{
		kind: cmp.Or(textKinds[delimiter], "CSV"), delimiter: delimiter, isRagged: delimiter == spaces,
		sample: takeSample(newSplitter(strings.NewReader(head), delimiter).read), read: read,
	}
}

// A splitter cuts text into cells. It gives encoding/csv one row at a time, since that would otherwise let a stray
// quote swallow the rows after it.
type splitter struct {
	in        *bufio.Reader
	delimiter string
	// ahead holds the lines that have been read but not used, and end says why there are no more.
	ahead []string
	end   error
	// width is that of the first row.
	width int
	// csv reads from row.
	csv *csv.Reader
	row *bufio.Reader
}

func newSplitter(in io.Reader, delimiter string) *splitter {
	row := bufio.NewReader(nil)
	s := &splitter{in: bufio.NewReader(in), delimiter: delimiter, csv: csv.NewReader(row), row: row}
	s.csv.Comma = rune(delimiter[0])
	s.csv.FieldsPerRecord = -1
	s.csv.TrimLeadingSpace = delimiter != "\t"
	return s
}

// read yields each record that is not empty.
func (s *splitter) read(yield func(record) error) error {
	for line := 1; s.hasLines(1); {
		cells, lines, err := s.nextRow()
		r := record{line: line, cells: cleanCells(cells)}
		if err != nil {
			r = record{line: line, problem: err.Error()}
		}
		s.ahead = slices.Delete(s.ahead, 0, lines)
		line += lines
		s.width = cmp.Or(s.width, len(cells))
		if err == nil && filledWidth(cells) == 0 {
			continue
		}
		if err := yield(r); err != nil {
			return err
		}
	}
	return exceptEOF(s.end)
}

// hasLines reads ahead until it holds n lines. It leaves out one that a failure to read has cut short.
func (s *splitter) hasLines(n int) bool {
	for len(s.ahead) < n && s.end == nil {
		var text string
		text, s.end = s.in.ReadString('\n')
		if exceptEOF(s.end) == nil {
			s.ahead = append(s.ahead, strings.Trim(text, "\ufeff\n")) // Each of some joined files may have a mark.
		}
	}
	return len(s.ahead) >= n
}

// nextRow splits the row that is ahead, and counts its lines. A broken row has only one, so that the next is read.
func (s *splitter) nextRow() (cells []string, lines int, err error) {
	text := s.ahead[0]
	if len(text) > maxRecord {
		return nil, 1, errors.New(tooLong)
	}
	cells, err = s.split(text)
	if err == nil {
		return cells, 1, nil
	}
	// A quoted cell may go on over the next lines.
	size, quotes := len(text), strings.Count(text, `"`)
	for lines = 1; quotes%2 == 1 && lines <= maxCellLines && size <= maxRecord && s.hasLines(lines+1); lines++ {
		if s.looksLikeRow(s.ahead[lines]) {
			break
		}
		size += len(s.ahead[lines])
		quotes += strings.Count(s.ahead[lines], `"`)
	}
	if quotes%2 == 0 && size <= maxRecord {
		if cells, err = s.split(strings.Join(s.ahead[:lines], "\n")); err == nil {
			return cells, lines, nil
		}
	}
	return nil, 1, errBrokenQuote
}

// looksLikeRow reports whether a line within quotes is really a link, which two stray quotes would otherwise swallow.
func (s *splitter) looksLikeRow(line string) bool {
	quoted, _, _ := strings.Cut(line, `"`)
	beginsWithURL := hasScheme(quoted) && strings.Contains(quoted, s.delimiter)
	return s.delimiter == noDelimiter || beginsWithURL || strings.Contains(quoted, s.delimiter+"http")
}

// split reads a row as CSV. Where that fails, it forgives the quotes of people and of programs that escape none.
func (s *splitter) split(text string) ([]string, error) {
	switch {
	case s.delimiter == spaces:
		return splitRule(text), nil
	case !strings.Contains(text, `"`):
		return strings.Split(text, s.delimiter), nil
	}
	cells, err := s.parse(text, false)
	if errors.Is(err, csv.ErrQuote) {
		cells, err = s.parse(spaceAfterQuote.ReplaceAllString(text, `"$1`), false)
	}
	switch {
	case errors.Is(err, csv.ErrBareQuote): // 5" disk
		return s.parse(text, true)
	case err != nil: // "Tea" for two
		return s.splitAtEveryDelimiter(text)
	}
	return cells, nil
}

func (s *splitter) parse(text string, lazyQuotes bool) ([]string, error) {
	s.row.Reset(strings.NewReader(text))
	s.csv.LazyQuotes = lazyQuotes
	return s.csv.Read()
}

// splitAtEveryDelimiter fails if a delimiter may be within quotes. That is not so in a TSV row of the usual width,
// as mysql --batch writes for a title that begins with a quote, though its last cell may go on over the next lines.
func (s *splitter) splitAtEveryDelimiter(text string) ([]string, error) {
	cells := strings.Split(text, s.delimiter)
	for i, cell := range cells {
		if strings.Count(cell, `"`)%2 == 1 && (s.delimiter != "\t" || len(cells) != s.width || i == s.width-1) {
			return nil, errBrokenQuote
		}
		if unquoted, err := s.parse(cell, false); err == nil {
			cells[i] = unquoted[0]
		}
	}
	return cells, nil
}

func exceptEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
