package export_test

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"linkledger/domain"
	"linkledger/internal/migration/export"
	"linkledger/internal/migration/linkfile"
	"linkledger/wire"
)

func write(t *testing.T, format export.Format, links ...wire.Link) string {
	t.Helper()
	var text strings.Builder
	w := export.NewWriter(&text, format)
	for _, link := range links {
		if err := w.Write(link); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func read(t *testing.T, text string) (*linkfile.File, []linkfile.Row) {
	t.Helper()
	file, err := linkfile.Open(strings.NewReader(text), linkfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var rows []linkfile.Row
	for row, err := range file.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) != file.Total {
		t.Fatalf("%d rows, but Total is %d", len(rows), file.Total)
	}
	return file, rows
}

// People's scripts read these files, so every byte is fixed.
func TestTheBytesOfEachFormat(t *testing.T) {
	created := time.Date(2026, 2, 3, 15, 15, 0, 123456000, time.FixedZone("", 3600))
	links := []wire.Link{
		{
			Code: "menu", ShortURL: "https://s.example/menu", URL: new(domain.Destination("https://example.org/?a&b")),
			Status: "active", Owner: "ada", Title: `Tea; "green"`, Tags: []domain.Tag{"food", "print"}, Permanent: true,
			CreatedAt: created, ExpiresAt: new(created.AddDate(70, 0, 0)), Clicks: new(int64(0)), ImportedClicks: 12,
		},
		{
			Code: "-gone", ShortURL: "https://s.example/-gone", Status: "purged", Owner: "ada", Title: "=1+1",
			Tags: []domain.Tag{"a,b"}, CreatedAt: created, Disabled: true, DeletedAt: &created,
			Blocks: []wire.Block{{Reason: "<b>", Ground: "law"}, {Reason: "spam"}},
		},
	}
	const table = "\ufeffcode,shortUrl,url,status,owner,title,tags,permanent,createdAt,expiresAt," +
		"disabled,deleted,purged,protected,blocks,clicks,importedClicks," +
		"shortDomain,path,startsAt,maxVisits,visitsTaken,fallbackUrl,targets,externalId,forwardQuery\n" +
		`menu,https://s.example/menu,https://example.org/?a&b,active,ada,"Tea; ""green""",food|print,true,` +
		"2026-02-03T14:15:00.123456Z,2096-02-03T14:15:00.123456Z,false,false,false,false,,0,12," +
		"default,menu,,,,,,,false\n" +
		`'-gone,https://s.example/-gone,,purged,ada,'=1+1,"[""a,b""]",false,2026-02-03T14:15:00.123456Z,,` +
		`true,true,true,false,"[{""reason"":""<b>"",""ground"":""law""},{""reason"":""spam""}]",,0,` +
		"default,'-gone,,,,,,,false\n"
	const lines = `{"code":"menu","shortUrl":"https://s.example/menu","url":"https://example.org/?a&b",` +
		`"status":"active","owner":"ada","title":"Tea; \"green\"","tags":["food","print"],"permanent":true,` +
		`"createdAt":"2026-02-03T14:15:00.123456Z","expiresAt":"2096-02-03T14:15:00.123456Z","disabled":false,` +
		`"deleted":false,"purged":false,"protected":false,"blocks":[],"clicks":0,"importedClicks":12,` +
		`"shortDomain":"default","path":"menu","maxVisits":null,"visitsTaken":null,` +
		`"fallbackUrl":"","targets":[],"forwardQuery":false}` + "\n" +
		`{"code":"-gone","shortUrl":"https://s.example/-gone","url":"","status":"purged","owner":"ada",` +
		`"title":"=1+1","tags":["a,b"],"permanent":false,"createdAt":"2026-02-03T14:15:00.123456Z",` +
		`"disabled":true,"deleted":true,"purged":true,"protected":false,` +
		`"blocks":[{"reason":"<b>","ground":"law"},{"reason":"spam"}],"clicks":null,"importedClicks":0,` +
		`"shortDomain":"default","path":"-gone","maxVisits":null,"visitsTaken":null,` +
		`"fallbackUrl":"","targets":[],"forwardQuery":false}` + "\n"
	for format, want := range map[export.Format]string{export.CSV: table, export.JSONLines: lines} {
		if got := write(t, format, links...); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

// anyLink gives a link that is as awkward to write as can be.
func anyLink(t *rapid.T) wire.ImportLink {
	piece := rapid.SampledFrom([]string{
		"a", "é", "茶", " b", "\tc", ",", ";", "|", `"`, "'", "[", "]", "=", "+", "-", "@", "#", `\N`, "NULL", "1",
		"https://example.org/",
	})
	join := func(pieces []string) string { return strings.TrimLeft(strings.Join(pieces, ""), " ") }
	text := rapid.Map(rapid.SliceOfN(piece, 1, 4), join)
	// No link has a tab in its title or tags.
	line := rapid.Map(text, strings.NewReplacer("\t", "").Replace)
	instantUpTo := func(micros int64) *rapid.Generator[time.Time] {
		return rapid.OneOf(
			rapid.Just(time.Time{}),
			rapid.Map(rapid.Int64Range(0, micros), func(n int64) time.Time { return time.UnixMicro(n).UTC() }),
		)
	}
	code := rapid.OneOf(
		rapid.StringMatching(`[-_a-zA-Z0-9]{1,6}`),
		rapid.SampledFrom([]string{"total", "url", "NULL", "-abc"}),
	)
	link := wire.ImportLink{
		Code:      code.Draw(t, "code"),
		CreatedAt: instantUpTo(17e14).Draw(t, "created"),
		ExpiresAt: instantUpTo(1e17).Draw(t, "expires"),
		Clicks:    rapid.Int64Range(0, 2e15).Draw(t, "clicks"),
		Permanent: rapid.Bool().Draw(t, "permanent"),
		Disabled:  rapid.Bool().Draw(t, "disabled"),
		Deleted:   rapid.Bool().Draw(t, "deleted"),
		Purged:    rapid.Bool().Draw(t, "purged"),
	}
	if !link.Purged {
		link.URL = "https://example.org/" + text.Draw(t, "path")
		link.Title = line.Draw(t, "title")
		link.Tags = append(link.Tags, rapid.SliceOfN(line, 0, 3).Draw(t, "tags")...)
	}
	for _, reason := range rapid.SliceOfN(text, 0, 2).Draw(t, "reasons") {
		link.Blocks = append(link.Blocks, wire.ImportBlock{Reason: reason + "\r\n", Ground: "law"})
	}
	return link
}

// listed gives a link as the API would list it. A third of its clicks were counted here.
func listed(l wire.ImportLink) wire.Link {
	link := wire.Link{
		Code: domain.Code(l.Code), ShortURL: "https://s.example/" + l.Code, URL: new(domain.Destination(l.URL)),
		Status: domain.StatusActive, Owner: "ada", Title: domain.Title(l.Title), Permanent: l.Permanent,
		CreatedAt: l.CreatedAt, ExpiresAt: &l.ExpiresAt, Disabled: l.Disabled,
		Clicks: new(l.Clicks / 3), ImportedClicks: l.Clicks - l.Clicks/3,
		Tags: wire.Map(l.Tags, func(tag string) domain.Tag { return domain.Tag(tag) }),
	}
	if l.Deleted {
		link.DeletedAt = &l.CreatedAt
	}
	if l.Purged {
		link.Status = domain.StatusPurged
	}
	for _, block := range l.Blocks {
		link.Blocks = append(link.Blocks, wire.Block{Reason: domain.Reason(block.Reason), Ground: "law"})
	}
	return link
}

// resave does what a spreadsheet would, and fails if it would meet a formula.
func resave(t *rapid.T, text string, delimiter rune) string {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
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
	w.Comma = delimiter
	w.UseCRLF = true
	if err := w.WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return "\ufeff" + saved.String()
}

func TestRoundTrip(t *testing.T) {
	anyLinks := rapid.SliceOfNDistinct(rapid.Custom(anyLink), 1, 5, func(l wire.ImportLink) string { return l.Code })
	rapid.Check(t, func(r *rapid.T) {
		links := anyLinks.Draw(r, "links")
		table := write(t, export.CSV, wire.Map(links, listed)...)
		lines := write(t, export.JSONLines, wire.Map(links, listed)...)
		for _, text := range []string{table, resave(r, table, ';'), resave(r, table, '\t'), lines} {
			_, rows := read(t, text)
			if len(rows) != len(links) {
				r.Fatalf("%d rows in:\n%s", len(rows), text)
			}
			for i, row := range rows {
				if row.Refusal != "" || row.OldOwner != "ada" || !reflect.DeepEqual(row.ImportLink, links[i]) {
					r.Fatalf("got %+v\nwant %+v\nin %s", row, links[i], text)
				}
			}
		}
	})
}

func TestShortDomainsAndBehaviourSurviveARoundTrip(t *testing.T) {
	start := time.Date(2990, 1, 2, 3, 4, 5, 0, time.UTC)
	targets := []domain.Target{{When: domain.Condition{OS: domain.IOS, Country: "DE"}, URL: "https://example.org/a,b"}}
	link := wire.Link{
		Code: domain.NewCode("bolt", "docs/메뉴"), ShortURL: "https://bolt.example/docs/%EB%A9%94%EB%89%B4",
		URL: new(domain.Destination("https://example.org/")), Status: domain.StatusScheduled,
		StartsAt: &start, MaxVisits: new(5), VisitsTaken: new(2), HasPassword: true, Targets: targets,
		FallbackURL: new(domain.Destination("https://example.org/soon")), ForwardQuery: true,
		ExternalID: new(domain.ExternalID("=order, 7")),
	}
	want := wire.ImportLink{
		ShortDomain: "bolt", Code: "docs/메뉴", URL: "https://example.org/", Protected: true, VisitsTaken: 2,
		ExternalID: "=order, 7",
		Behaviour: wire.Behaviour{
			StartsAt: start, MaxVisits: new(5), FallbackURL: "https://example.org/soon",
			Targets: wire.TargetsOf(targets), ForwardQuery: true,
		},
	}
	for _, format := range []export.Format{export.CSV, export.JSONLines} {
		_, rows := read(t, write(t, format, link))
		if rows[0].Refusal != "" || !reflect.DeepEqual(rows[0].ImportLink, want) {
			t.Errorf("%s gave %+v\nwant %+v", format, rows[0], want)
		}
	}
}

func TestExportOfNoLinks(t *testing.T) {
	for format, name := range map[export.Format]string{export.CSV: "Linkledger CSV", export.JSONLines: "JSON Lines"} {
		if file, _ := read(t, write(t, format)); file.Total != 0 || file.Format != name {
			t.Errorf("got %d rows of %s", file.Total, file.Format)
		}
	}
}
