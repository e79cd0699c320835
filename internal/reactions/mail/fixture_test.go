package mail_test

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions/mail"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/mailbox"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	dashboardsqlite "linkledger/readmodels/dashboard/sqlite"
)

const day = 24 * time.Hour

// A fixture is both halves of mail over a log that the test writes, with a clock that only the test moves.
type fixture struct {
	mail.Config
	t       *testing.T
	log     testlog.Log
	tables  *dashboard.Tables
	smtp    *mailbox.Server
	sender  *mail.Sender
	now     time.Time
	logged  strings.Builder
	reports int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T, options mailbox.Options) *fixture {
	t.Helper()
	f := &fixture{t: t, log: testlog.New(t), smtp: mailbox.New(t, options)}
	f.log.Write("first", testlog.Created("first"))
	first := f.log.All(eventstore.Position{})[0]
	f.now = must(eventstore.Decode(first)).Time
	side := must(sidetable.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "side.db")))
	t.Cleanup(func() { _ = side.Close() })
	f.tables = must(dashboardsqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil))
	t.Cleanup(func() { _ = f.tables.Close() })
	f.Config = mail.Config{
		Log:        f.log,
		Side:       side,
		Owners:     dashboard.NewQueries(f.tables, f.log),
		Ledger:     domain.LogStarted{Epoch: "epoch", PermutationKey: "secret"},
		Start:      first.Bookmark(),
		Receipts:   domain.Receipts{Secret: "secret", ConsoleURL: "https://s.example/console"},
		ShortURL:   must(domain.NewShortURLs("https://s.example")).Of,
		BaseURL:    "https://s.example",
		ConsoleURL: "https://s.example/console",
		Logger:     slog.New(slog.NewTextHandler(&f.logged, nil)),
		Now:        func() time.Time { return f.now },
	}
	f.useServer("smtp://" + f.smtp.Address)
	return f
}

func (f *fixture) useServer(url string) {
	f.Server = must(mail.ParseServer(url, "Links <links@s.example>"))
	f.Server.Roots = f.smtp.Roots
	f.sender = &mail.Sender{Config: f.Config}
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// owner gives an account its address, which is its ID at example.net.
func (f *fixture) owner(id domain.AccountID) string {
	address := string(id) + "@example.net"
	f.check(f.Side.KeepEmail(f.t.Context(), id, domain.EmailAddress(address)))
	return address
}

// block makes a blocked link.
func (f *fixture) block(owner domain.AccountID, code domain.Code, reason domain.Reason) {
	created := testlog.Created(code)
	created.Owner = owner.Owner()
	f.log.Write(code, created, domain.LinkBlocked{BlockID: "b", Reason: reason, Note: "a private note"})
}

// dismiss makes a dismissed report.
func (f *fixture) dismiss(contact domain.Contact) domain.ReportID {
	f.reports++
	id := domain.ReportID(fmt.Sprintf("%020x", f.reports))
	f.check(f.Side.KeepContact(f.t.Context(), id, contact))
	f.log.WriteStream(eventstore.ReportStream(id),
		domain.ReportFiled{ReportID: id, Code: "buy-pills", Statement: "the reporter's words"},
		domain.ReportDecided{Code: "buy-pills", Outcome: domain.ReportDismissed, Reason: "the reviewer's words"})
	return id
}

func (f *fixture) catchUp(model projections.Model) {
	f.t.Helper()
	f.check(projections.NewRunner(f.Log, model, time.Second, f.Logger).CatchUp(f.t.Context()))
}

func (f *fixture) collect() { f.catchUp(mail.NewCollector(f.Config)) }

// sendAfter collects, lets time pass, and sends what is then due.
func (f *fixture) sendAfter(wait time.Duration) {
	f.t.Helper()
	f.collect()
	f.now = f.now.Add(wait)
	f.check(f.sender.SendDue(f.t.Context()))
}

func (f *fixture) status() mail.Status { return must(mail.ReadStatus(f.t.Context(), f.Config)) }

// expect checks how many mails an address has had, and gives them.
func (f *fixture) expect(address string, count int) []mailbox.Mail {
	f.t.Helper()
	mails := f.smtp.For(address)
	if len(mails) != count {
		f.t.Fatalf("%s has had %d mails, want %d; the outbox is %+v", address, len(mails), count, f.status())
	}
	return mails
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
