package linkfile_test

import (
	"archive/zip"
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
	for name, size := range map[string]uint64{"xl/worksheets/sheet1.xml": 129 << 20, "xl/styles.xml": 9 << 20} {
		var packed strings.Builder
		archive := zip.NewWriter(&packed)
		if _, err := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		expectStop(t, packed.String(), linkfile.Options{}, "over the limit of 128 MiB unpacked")
	}
	wide := append(make([]any, 1000), "x")
	text := workbook(t, false, sheet{"Links", [][]any{{"url"}, {spelt("~a")}, wide}})
	expectStop(t, text, linkfile.Options{}, "more than 1000 columns")
}
