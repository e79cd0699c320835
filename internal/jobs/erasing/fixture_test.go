package erasing_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectRefusal(t *testing.T, err error, want *domain.Refusal) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %s", err, want.Cause)
	}
}

// A hookedStore lets a test act, or fail, just before an append of some type. Each hook runs once.
type hookedStore struct {
	eventstore.Store
	before map[domain.EventType]func() error
}

func (s *hookedStore) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	last := records[len(records)-1].Type
	if hook := s.before[last]; hook != nil {
		delete(s.before, last)
		if err := hook(); err != nil {
			return eventstore.Position{}, err
		}
	}
	return s.Store.Append(ctx, stream, expected, records...)
}

// A fixture has the link menu, on which everything private begins with "secret".
type fixture struct {
	*core.Core
	t                     *testing.T
	store                 *hookedStore
	owner, rita, ravi, al core.Account
	report                domain.ReportID
}

var menu = commands.Change{Code: "menu", Reason: "asked for"}

func newFixture(t *testing.T, changes ...func(*commands.Config)) *fixture {
	t.Helper()
	f := &fixture{t: t, store: &hookedStore{before: map[domain.EventType]func() error{}}}
	f.Core = core.New(t, append(changes, func(config *commands.Config) {
		f.store.Store = config.Store
		config.Store = f.store
	})...)
	f.owner = f.NewAccount("Olga", domain.RoleOwner)
	f.rita = f.NewAccount("Rita", domain.RoleReviewer)
	f.ravi = f.NewAccount("Ravi", domain.RoleReviewer)
	f.al = f.NewAccount("Al", domain.RoleAuditor)
	ctx := t.Context()
	must(f.Commands.Create(ctx, f.owner.Caller, wire.CreateLink{
		Alias: "menu", URL: "https://example.org/secret-first", Title: "secret first title", ExternalID: "secret ID",
	}))
	f.report = must(f.Commands.FileReport(ctx, "menu", commands.FileReport{
		Reason: "secret statement", Contact: "secret@example.net",
	})).ID
	must(f.Commands.DecideReport(ctx, f.rita.Caller, f.report, commands.DecideReport{
		Outcome: "dismissed", BlockLink: commands.BlockLink{Note: "secret note"},
	}))
	must(f.Commands.Edit(ctx, f.owner.Caller, menu, wire.LinkChanges{
		URL:        wire.Optional[string]{Given: true, Value: "https://example.org/now"},
		Title:      wire.Optional[string]{Given: true, Value: "title now"},
		ExternalID: wire.Optional[string]{Given: true, Value: "ID now"},
	}))
	return f
}

func (f *fixture) erase(input commands.EraseLink) (domain.Link, error) {
	return f.Commands.EraseLink(f.t.Context(), f.Admin.Caller, menu, input)
}

// exported gives the log as the admin is given it, a line for each event.
func (f *fixture) exported() string {
	var text strings.Builder
	for _, line := range must(f.Queries.ExportLog(f.t.Context(), f.Admin.Caller, queries.Paging{Limit: 1000})).Items {
		text.Write(append(must(json.Marshal(line)), '\n'))
	}
	return text.String()
}

func (f *fixture) evidence(caller domain.Caller) string {
	var text strings.Builder
	if err := must(f.Queries.Evidence(f.t.Context(), caller, "menu")).Write(f.t.Context(), &text, true); err != nil {
		f.t.Fatal(err)
	}
	return text.String()
}

// secrets counts the private values and contacts that can still be read.
func (f *fixture) secrets() int {
	contact := must(f.Side.Contact(f.t.Context(), f.report))
	return strings.Count(f.exported()+`"value":"`+string(contact), `"value":"secret`) +
		strings.Count(f.exported(), "/secret-first")
}

// allSecrets are the first destination, title and ID, the statement, the contact and two copies of the note.
const allSecrets = 7

func (f *fixture) expectSecrets(want int) {
	f.t.Helper()
	if got := f.secrets(); got != want {
		f.t.Errorf("%d secrets can be read, want %d", got, want)
	}
}

func (f *fixture) newLink(alias string) domain.Code {
	input := wire.CreateLink{Alias: alias, URL: "https://example.org/" + alias}
	return must(f.Commands.Create(f.t.Context(), f.owner.Caller, input)).Link.Code
}
