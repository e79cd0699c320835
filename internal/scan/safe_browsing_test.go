package scan

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/scan/feed"
	"linkledger/internal/scan/safebrowsing"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/fakesafebrowsing"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
	dashboardsqlite "linkledger/readmodels/dashboard/sqlite"
	"linkledger/wire"
)

var (
	shop     = domain.Caller{Account: "shop", Roles: []domain.Role{domain.RoleOwner}}
	reviewer = domain.Caller{Account: "reviewer", Roles: []domain.Role{domain.RoleReviewer}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A world is what outlasts a process.
type world struct {
	t      *testing.T
	google *fakesafebrowsing.Server
	log    testlog.Log
	tables *dashboard.Tables
	side   *sidetable.Table
	// quota is the daily quota of each process that starts. Zero is no limit.
	quota int
}

func newWorld(t *testing.T) world {
	t.Helper()
	w := world{t: t, google: fakesafebrowsing.Start(t), log: testlog.New(t)}
	dir := t.TempDir()
	epoch := must(commands.StartLog(t.Context(), w.log)).Epoch
	w.tables = must(dashboardsqlite.Open(t.Context(), filepath.Join(dir, "dashboard.db"), epoch, nil))
	w.side = must(sidetable.OpenSQLite(t.Context(), filepath.Join(dir, "side.db")))
	t.Cleanup(func() {
		_ = w.tables.Close()
		_ = w.side.Close()
	})
	return w
}

// start gives the scanner and the commands of a new process, with the dashboard up to date.
func (w world) start() *Scanner {
	w.t.Helper()
	ctx := w.t.Context()
	at := must(w.tables.Progress(ctx)).Bookmark
	if records := w.log.All(at.Position); len(records) > 0 {
		if err := w.tables.Apply(ctx, at, records); err != nil {
			w.t.Fatal(err)
		}
	}
	screen := Screen{
		Feeds:        feed.New(feed.Config{}),
		SafeBrowsing: must(safebrowsing.New(w.google.URL, w.google.Key, w.quota)),
	}
	return &Scanner{
		Screen:    screen,
		Log:       w.log,
		Dashboard: dashboard.NewQueries(w.tables, w.log),
		Commands: must(commands.New(commands.Config{
			Store:        w.log,
			Log:          must(commands.StartLog(ctx, w.log)),
			Destinations: must(domain.NewDestinationPolicy("https://s.example", false)),
			Screen:       screen,
			CacheMaxAge:  time.Hour,
		})),
		Side:     w.side,
		Interval: 24 * time.Hour,
		Logger:   slog.New(slog.DiscardHandler),
	}
}

func (w world) reports() (reports []domain.Report) {
	for _, record := range w.log.All(eventstore.Position{}) {
		if record.Type == (domain.ReportFiled{}).Type() {
			reports = append(reports, must(eventstore.Load[domain.Report](w.t.Context(), w.log, record.Stream)))
		}
	}
	return reports
}

// rows gives links whose destinations each have one prefix.
func rows(count int) (links []wire.ImportLink) {
	for i := range count {
		links = append(links, wire.ImportLink{Code: fmt.Sprint("link", i), URL: fmt.Sprintf("https://s%d.example/", i)})
	}
	return links
}

func expectAdvisory(t *testing.T, text string) {
	t.Helper()
	for _, want := range []string{"may be wrong", "Advisory provided by Google <https://", "antiphishing.org"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %q", want, text)
		}
	}
}

func TestAnImportAndABulkCreateAreLookedUpInBatches(t *testing.T) {
	w := newWorld(t)
	w.google.List("s399.example/")
	service := w.start().Commands
	imported := must(service.Import(t.Context(), shop, wire.ImportOptions{}, rows(400)))
	if imported[398].Err != nil || w.google.Requests() != 2 {
		t.Errorf("the import made %d requests: %v", w.google.Requests(), imported[398].Err)
	}
	expectAdvisory(t, fmt.Sprint(imported[399].Err))

	must(service.Import(t.Context(), shop, wire.ImportOptions{}, rows(399)))
	if w.google.Requests() != 2 {
		t.Error("links that were already there were looked up")
	}

	inputs := wire.Map(rows(400), func(row wire.ImportLink) wire.CreateLink { return wire.CreateLink{URL: row.URL} })
	created := must(service.CreateMany(t.Context(), shop, inputs))
	if created[398].Err != nil || w.google.Requests() != 4 {
		t.Errorf("the bulk create made %d requests: %v", w.google.Requests()-2, created[398].Err)
	}
	expectAdvisory(t, fmt.Sprint(created[399].Err))
}

func TestAQuotaThatIsUsedUpRefusesNoCreateAndIsNotAskedAgain(t *testing.T) {
	w := newWorld(t)
	w.google.SetQuota(1)
	service := w.start().Commands
	for _, result := range must(service.Import(t.Context(), shop, wire.ImportOptions{}, rows(600))) {
		if result.Err != nil {
			t.Fatal(result.Err)
		}
	}
	other := domain.Caller{Account: "zoo", Roles: shop.Roles}
	_, err := service.Create(t.Context(), other, wire.CreateLink{URL: "https://zoo.example/"})
	if err != nil || w.google.Requests() != 2 {
		t.Errorf("after %d requests, a create gave %v", w.google.Requests(), err)
	}
}

func TestARescanLargerThanTheQuotaEndsAcrossRestarts(t *testing.T) {
	w := newWorld(t)
	const pages = 3
	links := rows(pages * safebrowsing.MaxDestinations)
	must(w.start().Commands.Import(t.Context(), shop, wire.ImportOptions{}, links))
	for i := 0; i < len(links); i += 50 {
		w.google.List(fmt.Sprintf("s%d.example/", i))
	}
	for day := 1; day <= pages; day++ {
		w.google.SetQuota(1)
		if err := w.start().rescanSafeBrowsingIfDue(t.Context()); (err == nil) != (day == pages) {
			t.Fatalf("day %d gave %v", day, err)
		}
	}
	if found := len(w.reports()); found != len(links)/50 {
		t.Errorf("it found %d of %d links", found, len(links)/50)
	}
	before := w.google.Requests()
	if err := w.start().rescanSafeBrowsingIfDue(t.Context()); err != nil || w.google.Requests() != before {
		t.Errorf("it began again at once: %v", err)
	}
}

func TestARescanDoesNotResumeInADashboardThatIsBeingFilledAgain(t *testing.T) {
	w := newWorld(t)
	links := rows(2 * safebrowsing.MaxDestinations)
	must(w.start().Commands.Import(t.Context(), shop, wire.ImportOptions{}, links))
	for i := 0; i < len(links); i += 50 {
		w.google.List(fmt.Sprintf("s%d.example/", i))
	}
	w.google.SetQuota(1)
	if err := w.start().rescanSafeBrowsingIfDue(t.Context()); err == nil {
		t.Fatal("one request was enough for both pages")
	}
	w.google.SetQuota(-1)

	empty := must(dashboardsqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil))
	t.Cleanup(func() { _ = empty.Close() })
	scanner := w.start()
	scanner.Dashboard = dashboard.NewQueries(empty, w.log)
	if err := scanner.rescanSafeBrowsingIfDue(t.Context()); !errors.Is(err, errDashboardBehind) {
		t.Errorf("an empty dashboard gave %v", err)
	}

	if err := w.start().rescanSafeBrowsingIfDue(t.Context()); err != nil {
		t.Fatal(err)
	}
	if found := len(w.reports()); found != len(links)/50 {
		t.Errorf("it found %d of %d links", found, len(links)/50)
	}
}

func TestAFindingAndTheBlockThatRestsOnItCarryTheAdvisory(t *testing.T) {
	w := newWorld(t)
	must(w.start().Commands.Import(t.Context(), shop, wire.ImportOptions{}, rows(1)))
	w.google.List("s0.example/")
	scanner := w.start()
	if err := scanner.rescanSafeBrowsingIfDue(t.Context()); err != nil {
		t.Fatal(err)
	}
	report := w.reports()[0]
	expectAdvisory(t, string(report.Statement))
	decision := commands.DecideReport{Outcome: "blocked", Reason: "Phishing"}
	must(scanner.Commands.DecideReport(t.Context(), reviewer, report.ID, decision))
	link := must(eventstore.LoadLink(t.Context(), w.log, "link0"))
	expectAdvisory(t, link.Blocks[0].Evidence.Advisory().Text())
}
