package linkfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

type sheetRow struct {
	Number int         `xml:"r,attr"`
	Cells  []sheetCell `xml:"c"`
}

type sheetCell struct {
	Name    string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   uint     `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula string   `xml:"f"`
	Text    richText `xml:"is"`
}

// A hiddenValue is what a cell holds behind the text that it shows. The code 007 may be stored as 7, while a date may
// be shown with no year.
type hiddenValue struct {
	number, hyperlink string
	// isMerged means that the cell is shown in the rows below too.
	isMerged bool
}

func (b *workbook) sheetGrid(name, part string) grid {
	return grid{
		kind: "workbook", sheet: name, isRagged: true, is1904: b.index.Properties.Is1904,
		// Every sheet is sampled, so the samples share one limit.
		sample: takeSample(sheetReader{b, part, maxUnpacked / len(b.index.Sheets)}.read),
		read:   sheetReader{b, part, maxUnpacked}.read,
	}
}

// A sheetReader reads up to room bytes of text. One text can be shown in any number of cells, so the size of the part
// does not bound that of its rows.
type sheetReader struct {
	*workbook
	part string
	room int
}

func (s sheetReader) read(yield func(record) error) error {
	line := 0
	return readElements(s.archive, s.part, "row", func(row sheetRow) error {
		line = cmp.Or(row.Number, line+1)
		r, size, err := s.recordOf(row, line)
		// A little of the file can unpack to a lot of work, so ask it often whether its upload has been given up.
		_, ended := s.file.ReadAt(nil, 0)
		s.room -= size
		switch {
		case err != nil || ended != nil || s.room < 0:
			return workbookError(cmp.Or(err, ended, errWorkbookTooLarge))
		case size > maxRecord:
			return yield(record{line: line, problem: tooLong})
		case filledWidth(r.cells) > 0:
			return yield(r)
		}
		return nil
	})
}

// recordOf also gives the size of the row as text.
func (b *workbook) recordOf(row sheetRow, line int) (r record, size int, err error) {
	r.line = line
	column := 0
	for _, cell := range row.Cells {
		column++
		if cell.Name != "" {
			column, _, _ = excelize.CellNameToCoordinates(cell.Name) // A bad name gives -1.
		}
		text, number, err := b.show(cell)
		switch gap := column - 1 - len(r.cells); {
		case err != nil || gap < 0:
			return r, size, fmt.Errorf("row %d is damaged", line)
		case text == "" || size > maxRecord:
		case column > maxColumns:
			return r, size, fmt.Errorf("row %d has more than %d columns", line, maxColumns)
		default:
			hidden := hiddenValue{number, b.hyperlinkOf(cell), b.merged[cell.Name]}
			r.cells = append(append(r.cells, make([]string, gap)...), text)
			r.hidden = append(append(r.hidden, make([]hiddenValue, gap)...), hidden)
			size += gap + len(text) + len(hidden.hyperlink)
		}
	}
	r.cells = cleanCells(r.cells)
	return r, size, nil
}

// hyperlinkOf gives the address that a click on a cell opens, or nothing.
func (b *workbook) hyperlinkOf(cell sheetCell) string {
	link := b.hyperlinks[cell.Name]
	return cmp.Or(cellAt(hyperlink.FindStringSubmatch("="+cell.Formula), 1),
		strings.TrimSuffix(b.urls[link.ID]+"#"+link.Fragment, "#"))
}

// The scratch workbook's cell.
const scratchSheet, scratchCell = "Sheet1", "A1"

// show gives a cell as a spreadsheet shows it, and the number behind that, if there is one.
func (b *workbook) show(cell sheetCell) (text, number string, err error) {
	switch index, err := strconv.Atoi(cell.Value); {
	// A program that wrote the formula may not have worked it out.
	case cell.Value == "" && cell.Formula != "" && cell.Type != "str":
		return "=" + cell.Formula, "", nil
	case cell.Value == "":
		return cell.Text.String(), "", nil
	case cell.Type == "s" && (err != nil || index < 0 || index >= len(b.texts)):
		return "", "", strconv.ErrRange
	case cell.Type == "s":
		return b.texts[index], "", nil
	case cell.Type == "b":
		return strings.ToUpper(strconv.FormatBool(index != 0)), "", nil
	// A format could repeat a long value, which is no number anyway.
	case cmp.Or(cell.Type, "n") != "n" || len(cell.Value) > maxFormat || cell.Style >= uint(len(b.styles)):
		return cell.Value, "", nil
	}
	valueErr := b.scratch.SetCellDefault(scratchSheet, scratchCell, cell.Value)
	styleErr := b.scratch.SetCellStyle(scratchSheet, scratchCell, scratchCell, b.styles[cell.Style])
	text, err = b.scratch.GetCellValue(scratchSheet, scratchCell)
	// A format can hide a number, which may yet close the link.
	return cmp.Or(text, cell.Value), cell.Value, cmp.Or(valueErr, styleErr, err)
}

// useHiddenValues puts a sheet's numbers and dates, whole, in place of what it shows for them, and a destination's
// hyperlink in place of words such as "Menu".
func (r *record) useHiddenValues(is1904 bool) {
	for column, hidden := range r.hidden {
		shown := r.cells[column]
		days, _ := strconv.ParseFloat(hidden.number, 64) // It is 0 if the cell is no number.
		_, isCount := parseCount(shown)
		switch f := r.columns.fieldOf(column); {
		case f == fieldURL && hasScheme(hidden.hyperlink) && !looksLikeURL(shown):
			r.cells[column] = hidden.hyperlink
		case f == fieldURL && hasScheme(hidden.hyperlink) && bareURL(shown) != bareURL(hidden.hyperlink):
			r.problem = fmt.Sprintf("its destination shows %s, but its hyperlink leads to %s; "+
				"correct the text, or remove the hyperlink", quote(shown), quote(hidden.hyperlink))
		case hidden.number == "":
		case f.mayBeTime() && !isCount && days > 1:
			when, _ := excelize.ExcelDateToTime(days, is1904) // Only a negative number fails.
			r.cells[column] = strings.TrimSuffix(when.Round(time.Second).Format(time.DateTime), " 00:00:00")
		// A long number is shown as 1.23457E+11.
		case f.isCount() || strings.Contains(shown, "E+"):
			r.cells[column] = hidden.number
		}
	}
}

// hasMergedCell reports whether a cell that places or closes a link stands for the rows below too, which lack it.
func (t *table) hasMergedCell(r record) bool {
	for column, hidden := range r.hidden {
		f := t.columns.fieldOf(column)
		if hidden.isMerged && (f.isState() || f.isLimit() || slices.Contains(exactFields, f)) {
			return true
		}
	}
	return false
}

// bareURL undoes what a spreadsheet adds when it makes a hyperlink of a text: a scheme, a last slash and escapes.
func bareURL(text string) string {
	host, path := splitShortURL(text)
	return strings.TrimSuffix(host+"/"+path, "/")
}
