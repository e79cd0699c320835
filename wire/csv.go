package wire

import "strings"

// CSVType is the media type of a CSV answer.
const CSVType = "text/csv; charset=utf-8"

const (
	// FormulaStarts are the characters with which a cell can begin a formula.
	FormulaStarts = "=+-@\t\r\n"
	// EscapedStarts has the apostrophe too, so that a cell which begins with one reads back exactly.
	EscapedStarts = FormulaStarts + "'"
)

// EscapeFormula keeps a cell of our own CSV from being run by a spreadsheet: =1+1 becomes '=1+1.
func EscapeFormula(text string) string {
	if text != "" && strings.IndexByte(EscapedStarts, text[0]) >= 0 {
		return "'" + text
	}
	return text
}
