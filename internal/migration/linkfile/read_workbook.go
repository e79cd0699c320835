package linkfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	maxUnpacked = 128 << 20
	// maxPart bounds each part of a workbook that is held in memory. A larger sheet, or table of texts, is unpacked to
	// a temporary file.
	maxPart   = 8 << 20
	maxSheets = 100
)

var errWorkbookTooLarge = fmt.Errorf("the workbook is over the limit of %d MiB unpacked, %d MiB for a picture or "+
	"other part that is not cells, or %d sheets; save the sheet of links as CSV",
	maxUnpacked>>20, maxPart>>20, maxSheets)

func notWorkbookError(cause error) error {
	return fmt.Errorf("the file is a zip archive or a workbook, but cannot be read as .xlsx (%w): "+
		"unpack it, or save it as CSV", cause)
}

// workbookReader reads the sheet that the user named, or else the only one that has links.
func (f *File) workbookReader(file io.ReadSeeker, wanted string, mapped mapping) (_ reader, err error) {
	if f.book, err = openWorkbook(file); err != nil {
		return reader{}, err
	}
	names := f.book.GetSheetList()
	if len(names) > maxSheets {
		return reader{}, errWorkbookTooLarge
	}
	hasURL := func(r record) bool { return slices.ContainsFunc(r.cells, looksLikeURLWithPath) }
	var chosen []grid
	for _, name := range names {
		g := sheetGrid(f.book, name)
		if name == wanted || wanted == "" && (len(names) == 1 || slices.ContainsFunc(g.sample, hasURL)) {
			chosen = append(chosen, g)
		}
	}
	if len(chosen) != 1 {
		return reader{}, fmt.Errorf("an import reads one sheet, so name it with --sheet, or save it as CSV; "+
			"the workbook has [%s]", quoteList(names))
	}
	found, err := findTable(chosen, chosen[0], mapped)
	if len(names) > 1 {
		found.note = fmt.Sprintf("Only the sheet %s was read; --sheet names another.", quote(chosen[0].sheet))
	}
	return found, err
}

// openWorkbook checks the sizes of a file's parts before any is unpacked.
func openWorkbook(file io.ReadSeeker) (*excelize.File, error) {
	_, seekErr := file.Seek(0, io.SeekStart)
	packed, readErr := io.ReadAll(io.LimitReader(file, maxUnpacked))
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	switch err = cmp.Or(seekErr, readErr, err); {
	case len(packed) == maxUnpacked || err == nil && isTooLarge(archive):
		return nil, errWorkbookTooLarge
	case err != nil:
		return nil, notWorkbookError(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed),
		excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxPart})
	if err != nil {
		return book, notWorkbookError(err)
	}
	return book, nil
}

func isTooLarge(archive *zip.Reader) bool {
	var unpacked uint64
	for _, part := range archive.File {
		size := part.UncompressedSize64
		unpacked += size
		isCells := strings.HasPrefix(part.Name, "xl/worksheets/sheet") || part.Name == "xl/sharedStrings.xml"
		if max(size, unpacked) > maxUnpacked || size > maxPart && !isCells {
			return true
		}
	}
	return false
}

func sheetGrid(book *excelize.File, name string) grid {
	read := func(yield func(record) error) error { return readSheet(book, name, yield) }
	properties, _ := book.GetWorkbookProps() // They came with the list of sheets.
	return grid{
		kind: "workbook", sheet: name, isRagged: true, sample: takeSample(read), read: read,
		is1904: properties.Date1904 != nil && *properties.Date1904,
	}
}

// readSheet reads each row both as it is shown and as it is stored. The code 007 may be stored as 7, while a date may
// be shown with no year.
func readSheet(book *excelize.File, name string, yield func(record) error) error {
	shown, shownErr := book.Rows(name)
	stored, storedErr := book.Rows(name)
	if err := cmp.Or(shownErr, storedErr); err != nil {
		return notWorkbookError(err)
	}
	defer shown.Close()  //nolint:errcheck // It is only read.
	defer stored.Close() //nolint:errcheck // It is only read.
	for line := 1; shown.Next() && stored.Next(); line++ {
		cells, shownErr := shown.Columns()
		values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		err := cmp.Or(shownErr, storedErr)
		switch {
		case err != nil:
			err = notWorkbookError(err)
		case len(cells) > maxColumns:
			err = fmt.Errorf("row %d of the sheet %s has more than %d columns", line, quote(name), maxColumns)
		case len(strings.Join(cells, "")) > maxRecord:
			err = yield(record{line: line, problem: tooLong})
		case filledWidth(cleanCells(cells)) > 0:
			err = yield(record{line: line, cells: cells, stored: values})
		}
		if err != nil {
			return err
		}
	}
	return shown.Error()
}

// useStoredValues puts a sheet's numbers and dates, whole, in place of what it shows for them.
func (r record) useStoredValues(is1904 bool) {
	for f, columns := range r.columns.at {
		for _, column := range columns {
			stored := cellAt(r.stored, column)
			days, err := strconv.ParseFloat(stored, 64)
			_, isCount := parseCount(cellAt(r.cells, column))
			switch f := field(f); {
			case err != nil || column >= len(r.cells):
			case f.mayBeTime() && !isCount && days > 1:
				when, _ := excelize.ExcelDateToTime(days, is1904) // Only a negative number fails.
				r.cells[column] = strings.TrimSuffix(when.Round(time.Second).Format(time.DateTime), " 00:00:00")
			// A long number is shown as 1.23457E+11.
			case f.isCount() || strings.Contains(r.cells[column], "E+"):
				r.cells[column] = stored
			}
		}
	}
}
