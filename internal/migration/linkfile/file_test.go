package linkfile_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/internal/migration/linkfile"
)

func read(t testing.TB, text string, options linkfile.Options) (*linkfile.File, []linkfile.Row) {
	t.Helper()
	file, err := linkfile.Open(strings.NewReader(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return file, rowsOf(t, file)
}

// expectStop checks that the whole file is refused, with some words.
func expectStop(t *testing.T, text string, options linkfile.Options, want string) {
	t.Helper()
	if _, err := linkfile.Open(strings.NewReader(text), options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200q with %v: got %v, want %q", text, options, err, want)
	}
}

func expectNotes(t *testing.T, file *linkfile.File, wanted ...string) {
	t.Helper()
	notes := strings.Join(file.Notes, "\n")
	for _, want := range wanted {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in:\n%s", want, notes)
		}
	}
}

func rowsOf(t testing.TB, file *linkfile.File) []linkfile.Row {
	t.Helper()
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
	return rows
}

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// describe gives a link's values that are not zero, with example.org left out.
func describe(row linkfile.Row) string {
	parts := []string{row.Code + ">" + strings.TrimPrefix(row.URL, "https://example.org")}
	add := func(set bool, text string) {
		if set {
			parts = append(parts, text)
		}
	}
	add(row.Title != "", "<"+row.Title+">")
	add(row.Tags != nil, "["+strings.Join(row.Tags, "+")+"]")
	add(!row.CreatedAt.IsZero(), row.CreatedAt.Format(time.RFC3339Nano))
	add(!row.ExpiresAt.IsZero(), "until "+row.ExpiresAt.Format(time.RFC3339Nano))
	add(row.Clicks != 0, fmt.Sprint(row.Clicks))
	add(!row.StartsAt.IsZero(), "from "+row.StartsAt.Format(time.DateOnly))
	if row.MaxVisits != nil {
		add(true, fmt.Sprintf("%d/%d", row.VisitsTaken, *row.MaxVisits))
	}
	for _, target := range row.Targets {
		when := target.When.OS + target.When.Device + target.When.Country
		add(true, when+">"+strings.TrimPrefix(target.URL, "https://example.org"))
	}
	add(row.FallbackURL != "", "else>"+strings.TrimPrefix(row.FallbackURL, "https://example.org"))
	add(row.ForwardQuery, "forwards")
	add(row.Permanent, "permanent")
	add(row.Disabled, "disabled")
	add(row.Deleted, "deleted")
	add(row.Purged, "purged")
	add(row.Protected, "protected")
	add(len(row.Restrictions) > 0, fmt.Sprint(row.Restrictions))
	add(len(row.Blocks) > 0, "blocked")
	add(row.Earlier > 0, fmt.Sprint("earlier ", row.Earlier))
	return strings.Join(parts, " ")
}

// expect takes a description for each link, and "3! some words" for a refusal on line 3.
func expect(t *testing.T, rows []linkfile.Row, want ...string) {
	t.Helper()
	var got []string
	for i, row := range rows {
		text := describe(row)
		if row.Refusal != "" {
			prefix := fmt.Sprint(row.Line, "! ")
			text = prefix + row.Refusal
			if i < len(want) && strings.HasPrefix(want[i], prefix) &&
				strings.Contains(row.Refusal, want[i][len(prefix):]) {
				text = want[i]
			}
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestSamples(t *testing.T) {
	const first, second = " 2026-02-03T14:15:00Z", " 2026-02-17T09:00:00Z"
	yourls := []string{"menu>/a,b <Café lunch>" + first + " 12", "Fair26>/fair" + second + " 1234"}
	ours := []string{
		`menu>/a,b <Tea, "green"> [food+print] 2026-02-03T14:15:00.123456Z until 2099-01-31T12:00:00Z 12 permanent`,
		"prize>/prize <=1+1> [a,b]" + second + " 1234 disabled blocked", "gone>" + second + " deleted purged",
	}
	for _, c := range []struct {
		name, format string
		want         []string
	}{
		{"shlink.csv", "Shlink CSV", []string{"menu>/a,b <Café lunch> [food+print]" + first + " 12", yourls[1]}},
		{
			"shlink-old.csv", "Shlink CSV",
			[]string{
				"menu>/a,b <Café lunch> [food+print] 2022-02-03T14:15:00Z 12",
				"Fair26>/fair 2022-02-17T09:00:00Z 1234",
			},
		},
		{
			"shlink-importer.csv", "Shlink CSV",
			[]string{"menu>/a,b <Café lunch> [food+print]", "Fair26>/fair [events+print]"},
		},
		{"yourls.csv", "YOURLS CSV", yourls},
		{"yourls-headerless.tsv", "YOURLS CSV", yourls},
		{"yourls-api.json", "YOURLS JSON", yourls},
		{"yourls-plugin.csv", "YOURLS CSV", []string{"menu>/a,b 12", "Fair26>/fair 1234"}},
		{"kutt.json", "Kutt JSON", []string{
			"menu>/a,b <Café lunch>" + first + " until 2099-01-31T12:00:00Z 12",
			"prize>/prize" + second + " 1234 blocked", "staff>/staff" + second + " protected",
		}},
		{
			"dub.csv", "Dub CSV",
			[]string{"menu>/a,b [food+print]" + first + " 12", "Fair26>/fair [@events]" + second + " 1234"},
		},
		{
			"bitly.json", "Bitly JSON",
			[]string{
				"3xQ>/fair <Spring fair> [events+print]" + first, "fair>/fair <Spring fair> [events+print]" + first,
				"4yRz>/a,b" + second,
			},
		},
		{"array.json", "JSON", []string{"menu>/a,b <Café lunch> [food+print] 12", "Fair26>/fair disabled"}},
		{"lines.jsonl", "JSON Lines", []string{"menu>/a,b <Café lunch>" + first, "Fair26>/fair 1234"}},
		{"spreadsheet.csv", "CSV", []string{
			"menu>/a,b <Café lunch> 2026-02-03T00:00:00Z until 2099-01-31T00:00:00Z 12",
			"Fair26>/fair <Spring fair> 2026-02-17T00:00:00Z 1234 disabled",
			"site-map>/map <Map> 2026-03-04T00:00:00Z 25000",
		}},
		{"shlink-api.json", "Shlink JSON", []string{
			"docs/menu>/a,b <Café lunch> [food+print]" + first + " until 2099-01-31T12:00:00Z 12 12/500 forwards",
			"Fair26>/fair" + second + " 1234 from 2098-03-01 ios>/ios desktop>/wide",
		}},
		{"kutt-admin.json", "Kutt JSON", []string{
			"menu>/a,b <Café lunch>" + first + " 12000", "prize>/prize" + second + " 3 blocked",
		}},
		{"dub-api.json", "Dub JSON", []string{
			"app>/app <Café app> [print]" + first + " until 2099-01-31T12:00:00Z 12 " +
				"ios>/ios android>/android DE>/de FR>/fr else>/closed",
			"staff>/staff" + second + " 1234 disabled protected",
		}},
		{"bitly.csv", "Bitly CSV", []string{
			"3xQ>/fair <Spring fair>" + first + " 12", "fair>/fair <Spring fair>" + first,
			"4yRz>/a,b" + second + " 1234",
		}},
		{"phpmyadmin.json", "YOURLS JSON", yourls},
		{"golink.jsonl", "golink JSON", []string{"menu.v2>/a,b" + first, "Fair26>/fair" + second}},
		{"redirects.txt", "_redirects", []string{"menu>/a,b", "docs/map>/map", "Fair26>/fair permanent"}},
		{"map.json", "JSON map", []string{"menu>/a,b", "website>/", "docs/map>/map"}},
		{"urls.txt", "list of URLs", []string{">/a,b", ">/fair?day=1;hall=2#map"}},
		{"linkledger.csv", "Linkledger CSV", ours},
		{"linkledger.jsonl", "Linkledger JSON Lines", ours},
	} {
		for how, save := range savings() {
			t.Run(c.name+"/"+how, func(t *testing.T) {
				file, rows := read(t, save(strings.ReplaceAll(sample(t, c.name), "\r", "")), linkfile.Options{})
				expect(t, rows, c.want...)
				if file.Format != c.format {
					t.Errorf("the format is %q", file.Format)
				}
				if !reflect.DeepEqual(rows, rowsOf(t, file)) {
					t.Error("a second reading differs")
				}
			})
		}
	}
}

func TestWholeFileProblems(t *testing.T) {
	const table = "code,url,created\na,https://example.org/,03/04/2026\n"
	for _, c := range []struct {
		text    string
		options linkfile.Options
		want    string
	}{
		{text: "PK\x03\x04", want: "save it as CSV"},
		{text: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", want: "workbook (xls)"},
		{text: "%PDF-1.7", want: "a PDF"},
		{text: "\xfd7zXZ\x00", want: "xz"},
		{text: "\x28\xb5\x2f\xfd", want: "zstd"},
		{text: "SQLite format 3\x00", want: "SQLite"},
		{text: "\x1f\x8b\x08", want: "gzip"},
		{text: "\x89PNG\r\n\x1a\n\x00\x00\x00\x00\x01\x02\x03", want: "not text"},
		{text: "\xff\xfe\x00\x00u\x00\x00\x00r\x00\x00\x00l\x00\x00\x00", want: "save it as CSV in UTF-8"},
		{text: "INSERT INTO `yourls_url` VALUES ('a','https://example.org/');", want: "SQL dump"},
		{text: "-- A dump\nCREATE TABLE `yourls_url` (\n", want: "SELECT * FROM yourls_url"},
		{text: "Report\nWho;Where\nx;https://example.org/\n", want: `"Who", "Where"; name it with --map`},
		{text: `[{"who":"x"}]`, want: `"who"; name it with --map`},
		{text: "url,URL\nhttps://example.org/,https://example.org/b\n", want: "--map url=COLUMN"},
		{text: "[\n{\"url\":\"https://example.org/\"},\n{\"url\":", want: "breaks off at line 3"},
		{
			text: table,
			want: `"03/04/2026" on line 2 could have its day or its month first, and no other settles it; give --dates`,
		},
		{text: table + "b,https://example.org/,13/04/2026\nc,https://example.org/,04/13/2026\n", want: "has both"},
		{table, linkfile.Options{Map: []string{"colour=1"}}, "--map"},
		{table, linkfile.Options{Map: []string{"title=Name"}}, "names no column"},
		{`{"url":"https://example.org/"}`, linkfile.Options{Map: []string{"code=Name"}}, "names no column"},
		{table, linkfile.Options{Dates: "ymd"}, "--dates"},
		{table, linkfile.Options{Zone: "Mars"}, "--zone"},
		{table, linkfile.Options{Encoding: "morse"}, "--encoding"},
		{table, linkfile.Options{Domain: "s.example"}, `--domain s.example; the file has "default"`},
	} {
		expectStop(t, c.text, c.options, c.want)
	}
}

func TestNotes(t *testing.T) {
	file, _ := read(t, "Report\nLink,Target,Date,Who\nhttps://a.example/a,https://example.org/,03/04/2026,Ren\xe9\n"+
		"https://b.example/b,https://example.org/,03/14/2026,\nTotal,,,\n", linkfile.Options{})
	expectNotes(t, file, `"Link" as shortUrl`, `Ignored "Who"`, "Windows-1252",
		`month first, because of "03/14/2026" on line 4`, "--zone", "--domain", "1 (above", "5 (as totals)")
}

// A failingFile ends with an error once it is told to.
type failingFile struct {
	*strings.Reader
	fails bool
}

var errDisk = errors.New("the disk failed")

func (f *failingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.Reader.ReadAt(p, offset)
	if f.fails && err != nil {
		return n, errDisk
	}
	return n, err
}

func TestALineThatAFailureMayHaveCutShortIsNoLink(t *testing.T) {
	source := &failingFile{Reader: strings.NewReader(spelt("url\n~whole\n~cut"))}
	file, err := linkfile.Open(source, linkfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	source.fails = true
	var got []string
	for row, err := range file.Rows() {
		got = append(got, fmt.Sprint(row.URL, " ", err))
	}
	if want := []string{spelt("~whole <nil>"), " the disk failed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzOpen(f *testing.F) {
	names, err := os.ReadDir("testdata")
	if err != nil {
		f.Fatal(err)
	}
	for _, name := range names {
		if !name.IsDir() {
			f.Add(sample(f, name.Name()), "")
		}
	}
	f.Add("sep=;\nurl;code\n\"a\nb\";c\nTotal;\n", "code=2")
	f.Add("a,https://example.org/,3 Feb 2026 2:15 PM\n", "url=2")
	f.Fuzz(func(t *testing.T, text, mapped string) {
		file, err := linkfile.Open(strings.NewReader(text), linkfile.Options{Map: strings.Fields(mapped)})
		if err != nil {
			return
		}
		for _, row := range rowsOf(t, file) {
			if row.Line < 1 || row.Refusal == "" && (row.URL == "" && !row.Purged || row.Clicks < 0) {
				t.Errorf("impossible row %+v", row)
			}
		}
	})
}
