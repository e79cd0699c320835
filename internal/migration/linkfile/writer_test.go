package linkfile_test

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"linkledger/internal/migration/linkfile"
)

func write(t *testing.T, format linkfile.WriteFormat, links ...linkfile.Exported) string {
	t.Helper()
	var text strings.Builder
	w := linkfile.NewWriter(&text, format)
	for _, link := range links {
		if err := w.Write(link); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func anyExported(t *rapid.T) linkfile.Exported {
	piece := rapid.SampledFrom(
		[]string{
			"a",
			"é",
			"茶",
			" b",
			"\tc",
			",",
			";",
			"|",
			`"`,
			"'",
			"[",
			"]",
			"=",
			"+",
			"-",
			"@",
			"#",
			`\N`,
			"NULL",
			"1",
			"https://example.org/",
		},
	)
	text := rapid.Map(
		rapid.SliceOfN(piece, 1, 4),
		func(pieces []string) string { return strings.TrimLeft(strings.Join(pieces, ""), " ") },
	)
	instant := rapid.OneOf(
		rapid.Just(time.Time{}),
		rapid.Map(rapid.Int64Range(0, 1e17), func(n int64) time.Time { return time.UnixMicro(n).UTC() }),
	)
	flag, count := rapid.Bool(), rapid.Int64Range(0, 1e15)
	l := linkfile.Link{
		Code: rapid.OneOf(rapid.StringMatching(`[-_a-zA-Z0-9]{1,6}`), rapid.SampledFrom([]string{"total", "url", "NULL", "-abc"})).
			Draw(t, "code"),
		CreatedAt: instant.Draw(t, "created"),
		ExpiresAt: instant.Draw(t, "expires"),
		Clicks:    count.Draw(t, "clicks"),
		Permanent: flag.Draw(t, "permanent"),
		Disabled:  flag.Draw(t, "disabled"),
		Deleted:   flag.Draw(t, "deleted"),
		Purged:    flag.Draw(t, "purged"),
		Protected: flag.Draw(t, "protected"),
		Owner:     "ada",
	}
	status := "purged"
	if !l.Purged {
		status, l.URL, l.Title = "active", "https://example.org/"+text.Draw(t, "path"), text.Draw(t, "title")
		l.Tags = append(l.Tags, rapid.SliceOfN(text, 0, 3).Draw(t, "tags")...)
	}
	for _, reason := range rapid.SliceOfN(text, 0, 2).Draw(t, "reasons") {
		l.Blocks = append(l.Blocks, linkfile.Block{Reason: reason + "\r\n", Ground: "law"})
	}
	return linkfile.Exported{
		Link:           l,
		ShortURL:       "https://s.example/" + l.Code,
		Status:         status,
		ImportedClicks: count.Draw(t, "imported"),
	}
}

// resave does what a spreadsheet would, and fails if it would meet a formula.
func resave(t *rapid.T, text string, delimiter rune) string {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records {
		for _, cell := range record {
			if strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Fatalf("%q would be run", cell)
			}
		}
	}
	var saved strings.Builder
	w := csv.NewWriter(&saved)
	w.Comma, w.UseCRLF = delimiter, true
	if err := w.WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return "\ufeff" + saved.String()
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		links := rapid.SliceOfNDistinct(rapid.Custom(anyExported), 1, 5, func(l linkfile.Exported) string { return l.Code }).
			Draw(r, "links")
		table := write(t, linkfile.CSV, links...)
		for _, text := range []string{table, resave(r, table, ';'), resave(r, table, '\t'), write(t, linkfile.JSONLines, links...)} {
			_, rows := read(t, text, linkfile.Options{})
			if len(rows) != len(links) {
				r.Fatalf("%d rows in:\n%s", len(rows), text)
			}
			for i, row := range rows {
				want := links[i].Link
				if want.Clicks += links[i].ImportedClicks; row.Refusal != "" || !reflect.DeepEqual(row.Link, want) {
					r.Fatalf("got %+v\nwant %+v\nin %s", row, want, text)
				}
			}
		}
	})
}

func TestExportOfNoLinks(t *testing.T) {
	for format, name := range map[linkfile.WriteFormat]string{linkfile.CSV: "Linkledger CSV", linkfile.JSONLines: "JSON Lines"} {
		if file, _ := read(t, write(t, format), linkfile.Options{}); file.Total != 0 || file.Format != name {
			t.Errorf("got %d rows of %s", file.Total, file.Format)
		}
	}
}
