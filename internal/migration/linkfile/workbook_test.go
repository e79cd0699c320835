package linkfile_test

import (
	"archive/zip"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"linkledger/internal/migration/linkfile"
)

// A shown is a number, and the format in which a sheet shows it.
type shown struct {
	value  float64
	format string
}

type sheet struct {
	name string
	rows [][]any
}

func workbook(t *testing.T, is1904 bool, sheets ...sheet) string {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	check(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &is1904}))
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		check(err)
		for y, row := range s.rows {
			for x, value := range row {
				cell, _ := excelize.CoordinatesToCellName(x+1, y+1)
				if number, isFormatted := value.(shown); isFormatted {
					style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &number.format})
					check(err)
					check(book.SetCellStyle(s.name, cell, cell, style))
					value = number.value
				}
				check(book.SetCellValue(s.name, cell, value))
			}
		}
	}
	check(book.DeleteSheet("Sheet1"))
	packed, err := book.WriteToBuffer()
	check(err)
	return packed.String()
}

func TestAWorkbookGivesCodesAsShownAndDatesAsStored(t *testing.T) {
	const url = "https://example.org/"
	expiry := time.Date(2030, 4, 3, 14, 15, 0, 0, time.UTC)
	for _, is1904 := range []bool{false, true} {
		file, rows := read(t, workbook(t, is1904, sheet{"Read me", [][]any{{"Made in May"}}}, sheet{"Links", [][]any{
			{"Spring leaflet"},
			{},
			{"Code", "URL", "Expires", "Clicks", "Disabled"},
			{shown{7, "000"}, url, expiry, shown{1234, `0.0,"k"`}, true},
			{123456789012345, url},
			{shown{46115, "d-mmm"}, url},
			{"soon", url, 86400},
			{"later", url, shown{43200, "#,##0"}},
		}}), linkfile.Options{})
		expect(t, rows[:2], "007>/ until 2030-04-03T14:15:00Z 1234 disabled", "123456789012345>/")
		expect(t, rows[3:], "7! not a date", "8! not a date")
		expectNotes(t, file, `Only the sheet "Links"`, "A spreadsheet may have changed codes")
	}
}

func TestAWorkbookWithLinksOnSeveralSheetsNeedsOneNamed(t *testing.T) {
	text := workbook(t, false,
		sheet{"Shop", [][]any{{spelt("~a")}, {spelt("~b,c")}}},
		sheet{"Expired", [][]any{{"code", "url"}, {"c", spelt("~c")}}})
	for _, name := range []string{"", "Cafe"} {
		expectStop(t, text, linkfile.Options{Sheet: name}, `--sheet, or save it as CSV; the workbook has ["Shop", "Exp`)
	}
	_, rows := read(t, text, linkfile.Options{Sheet: "Shop", Encoding: "utf-8"})
	expect(t, rows, ">/a", ">/b,c")
	_, rows = read(t, text, linkfile.Options{Sheet: "Expired"})
	expect(t, rows, `2! under "Expired"`)
	expectStop(t, spelt("~a"), linkfile.Options{Sheet: "Shop"}, "not one")
}

func TestAWorkbookOverALimitIsRefusedUnread(t *testing.T) {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/styles.xml", UncompressedSize64: 129 << 20}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	expectStop(t, packed.String(), linkfile.Options{}, "over the limit of 128 MiB unpacked")
	wide := append(make([]any, 1000), "x")
	text := workbook(t, false, sheet{"Links", [][]any{{"url"}, {spelt("~a")}, wide}})
	expectStop(t, text, linkfile.Options{}, "more than 1000 columns")
}

// handMade gives a workbook of one sheet: a header, a link, and then some XML. Its one shared text is given too.
func handMade(t *testing.T, rest, text string) string {
	t.Helper()
	return zipped(t, map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Links" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationship Id="1" Target="/xl/sheet.xml"/>`,
		"xl/_rels/sheet.xml.rels":    `<Relationship Id="1" Target="~a/"/>`,
		"xl/sharedStrings.xml":       "<sst><si>" + text + "</si></sst>",
		"xl/sheet.xml":               "<worksheet>" + textRow("url") + textRow("~first") + rest + "</worksheet>",
	})
}

func zipped(t *testing.T, parts map[string]string) string {
	t.Helper()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(part, spelt(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func textRow(text string) string {
	return `<row><c t="inlineStr"><is><t>` + text + "</t></is></c></row>"
}

const sharedCell = `<c t="s"><v>0</v></c>`

func TestASmallWorkbookThatIsDamagedOrCostlyIsRefused(t *testing.T) {
	const tooLarge = "over the limit"
	long := "<t>" + strings.Repeat("x", 200_000) + "</t>"
	for _, c := range []struct{ rest, text, want string }{
		{strings.Repeat("<row>"+sharedCell+sharedCell+"</row>", 400), long, tooLarge},
		{"", "<t>" + strings.Repeat("x", 2<<20) + "</t>", tooLarge},
		{"<row>" + strings.Repeat("<c/>", 300_000) + "</row>", "", tooLarge},
		{strings.Repeat("<a>", 100), "", tooLarge},
		{textRow("&broken;") + textRow("~b"), "", "syntax error"},
		{`<row><c t="s"><v>1</v></c></row>`, "", "row 3 is damaged"},
		{`<row><c r="B3"><v>1</v></c><c r="A3"><v>1</v></c></row>`, "", "row 3 is damaged"},
	} {
		expectStop(t, handMade(t, c.rest, c.text), linkfile.Options{}, c.want)
	}
}

// givenUp fails the empty reads with which a reader asks whether to go on.
type givenUp struct{ *strings.Reader }

var errGivenUp = errors.New("given up")

func (g givenUp) ReadAt(into []byte, offset int64) (int, error) {
	if len(into) == 0 {
		return 0, errGivenUp
	}
	return g.Reader.ReadAt(into, offset)
}

func TestAWorkbookStopsBetweenRowsOnceItsUploadIsGivenUp(t *testing.T) {
	if _, err := linkfile.Open(givenUp{strings.NewReader(handMade(t, "", ""))}, linkfile.Options{}); err == nil {
		t.Error("it was read to its end")
	}
}

func TestAWorkbooksDestinationAgreesWithItsHyperlink(t *testing.T) {
	named := func(name, text string) string { return strings.Replace(textRow(text), "<c ", `<c r="`+name+`" `, 1) }
	_, rows := read(t, handMade(t, named("A3", "Menu")+named("A4", "~a")+named("A5", "~other")+
		`<row><c t="str"><f>HYPERLINK("~b","example.org/c")</f><v>example.org/c</v></c></row>`+
		`<row><c><f>HYPERLINK("~d")</f></c></row>`+named("A8", "Map")+`<row r="2">`+sharedCell+"</row>"+
		`<hyperlink ref="A3" id="1"/><hyperlink ref="A4" id="1"/><hyperlink ref="A5" id="1"/>`+
		`<hyperlink ref="A8:B8" id="1" location="map"/>`,
		"<r><t>~e</t></r><r><t>_x005F_x0020_</t></r>"), linkfile.Options{})
	expect(t, rows[:7], ">/first", ">/a/", ">/a", "5! its hyperlink leads to", "6! its hyperlink leads to", ">/d",
		">/a/#map")
	if rows[7].URL != spelt("~e_x0020_") {
		t.Errorf("a row out of order gave %+v", rows[7])
	}
}

func TestAMergedCellThatClosesOrPlacesLinksStopsTheImport(t *testing.T) {
	merged := func(first, last string) string {
		book, err := excelize.OpenReader(strings.NewReader(workbook(t, false, sheet{"Links", [][]any{
			{"code", "url", "status", "title"}, {"a", spelt("~a"), "disabled", "Fair"}, {"b", spelt("~b")},
		}})))
		if err != nil {
			t.Fatal(err)
		}
		var packed strings.Builder
		if err := errors.Join(book.MergeCell("Links", first, last), book.Write(&packed)); err != nil {
			t.Fatal(err)
		}
		return packed.String()
	}
	expectStop(t, merged("C2", "C3"), linkfile.Options{}, "row 2 has a cell that is merged")
	expectStop(t, merged("A2", "A3"), linkfile.Options{}, "row 2 has a cell that is merged")
	for _, text := range []string{merged("D2", "D3"), merged("C2", "D2")} {
		if file, _ := read(t, text, linkfile.Options{}); file.Total != 2 {
			t.Errorf("it has %d rows", file.Total)
		}
	}
}

func TestARowThatBeginsWithAFailedFormulaIsNoComment(t *testing.T) {
	_, rows := read(t, handMade(t, `<row><c t="e"><v>#N/A</v></c></row>`, ""), linkfile.Options{})
	expect(t, rows, ">/first", "3! no destination")
}

func TestSheetsThatShareAPartAreRefused(t *testing.T) {
	text := zipped(t, map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet id="1"/><sheet id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationship Id="1" Target="sheet.xml"/>`,
	})
	expectStop(t, text, linkfile.Options{}, "two of its sheets are stored as one")
}
