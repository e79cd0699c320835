package linkfile

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// A workbook holds what its sheets share.
type workbook struct {
	file    Input
	archive *zip.Reader
	index   workbookIndex
	texts   []string
	// scratch has one cell, in which excelize shows each number. styles gives its style for each of the workbook's.
	scratch *excelize.File
	styles  []int
	// hyperlinks are those of the sheet that is read, by the name of their first cell. urls has their addresses.
	hyperlinks map[string]cellArea
	urls       map[string]string
	// merged has the first cell of each of its merged areas that covers several rows.
	merged map[string]bool
}

type workbookIndex struct {
	Sheets []struct {
		Name string `xml:"name,attr"`
		ID   string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Properties struct {
		Is1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
}

const indexPart, stylesPart = "xl/workbook.xml", "xl/styles.xml"

// workbookReader reads the sheet that the user named, or else the only one that has links.
func workbookReader(file Input, wanted string, mapped mapping) (reader, error) {
	b, err := openWorkbook(file)
	if err != nil {
		return reader{}, err
	}
	parts, partsErr := relationsOf(b.archive, indexPart)
	hasURL := func(r record) bool { return slices.ContainsFunc(r.cells, looksLikeURLWithPath) }
	var names, seenParts, chosenParts []string
	var chosen grid
	for _, sheet := range b.index.Sheets {
		names = append(names, sheet.Name)
		part := "xl/" + strings.TrimPrefix(parts[sheet.ID], "/xl/")
		// The limit on size counts a part once, however many sheets would read it.
		if slices.Contains(seenParts, part) {
			return reader{}, cmp.Or(partsErr, workbookError(errors.New("two of its sheets are stored as one")))
		}
		seenParts = append(seenParts, part)
		g := b.sheetGrid(sheet.Name, part)
		if g.sheet == wanted || wanted == "" && (len(b.index.Sheets) == 1 || slices.ContainsFunc(g.sample, hasURL)) {
			chosen = g
			chosenParts = append(chosenParts, part)
		}
	}
	if len(chosenParts) != 1 {
		return reader{}, cmp.Or(partsErr, fmt.Errorf("an import reads one sheet, so name it with --sheet, "+
			"or save it as CSV; the workbook has [%s]", quoteList(names)))
	}
	found, err := findTable([]grid{chosen}, chosen, mapped)
	if len(names) > 1 {
		found.note = fmt.Sprintf("Only the sheet %s was read; --sheet names another.", quote(chosen.sheet))
	}
	areasErr := b.readAreas(chosenParts[0])
	return found, cmp.Or(areasErr, err)
}

// openWorkbook checks the sizes of a file's parts before any is unpacked.
func openWorkbook(file Input) (*workbook, error) {
	size, seekErr := file.Seek(0, io.SeekEnd)
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, workbookError(cmp.Or(seekErr, err))
	}
	var unpacked float64 // It cannot overflow.
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
		if unpacked > maxUnpacked {
			return nil, workbookError(errWorkbookTooLarge)
		}
	}
	b := &workbook{
		file: file, archive: archive, scratch: excelize.NewFile(),
		hyperlinks: map[string]cellArea{}, merged: map[string]bool{},
	}
	err = readElements(archive, indexPart, "workbook", func(index workbookIndex) error {
		b.index = index
		return b.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &index.Properties.Is1904})
	})
	if count := len(b.index.Sheets); count == 0 || count > maxSheets {
		return nil, cmp.Or(err, workbookError(fmt.Errorf("it has %d sheets, not 1 to %d", count, maxSheets)))
	}
	textsErr := readElements(archive, "xl/sharedStrings.xml", "si", func(text richText) error {
		b.texts = append(b.texts, text.String())
		return nil
	})
	stylesErr := b.readStyles()
	return b, cmp.Or(err, textsErr, stylesErr)
}

type numberFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

type styleList struct {
	Formats []numberFormat `xml:"xf"`
}

// readStyles gives the scratch workbook a style for each number format that is in use.
func (b *workbook) readStyles() error {
	// A format that has no code is one of Excel's own.
	codes, styles := map[int]*string{}, map[int]int{}
	codesErr := readElements(b.archive, stylesPart, "numFmt", func(f numberFormat) error {
		if f.Code != "" && codes[f.ID] == nil && len(codes) <= maxFormats {
			codes[f.ID] = new(f.Code[:min(len(f.Code), maxFormat)])
		}
		return nil
	})
	return cmp.Or(codesErr, readElements(b.archive, stylesPart, "cellXfs", func(list styleList) (err error) {
		for _, f := range list.Formats {
			if _, isMade := styles[f.ID]; !isMade {
				styles[f.ID], err = b.scratch.NewStyle(&excelize.Style{NumFmt: f.ID, CustomNumFmt: codes[f.ID]})
			}
			b.styles = append(b.styles, styles[f.ID])
			if err != nil || max(len(codes), len(styles)) > maxFormats || len(b.styles) > maxElements {
				return workbookError(cmp.Or(err, errWorkbookTooLarge))
			}
		}
		return nil
	}))
}

// A cellArea is a hyperlink, or some cells that are merged.
type cellArea struct {
	XMLName  xml.Name
	Cells    string `xml:"ref,attr"`
	ID       string `xml:"id,attr"`
	Fragment string `xml:"location,attr"`
}

// readAreas needs a pass of its own, since a sheet lists them after its rows.
func (b *workbook) readAreas(part string) (err error) {
	b.urls, err = relationsOf(b.archive, part)
	return cmp.Or(err, readElements(b.archive, part, "hyperlink mergeCell", func(area cellArea) error {
		first, last, _ := strings.Cut(area.Cells, ":")
		if area.XMLName.Local == "hyperlink" {
			b.hyperlinks[first] = area
		} else {
			b.merged[first] = strings.TrimLeftFunc(first, unicode.IsLetter) !=
				strings.TrimLeftFunc(last, unicode.IsLetter)
		}
		return nil
	}))
}
