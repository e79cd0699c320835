// Package tablestest is the one suite that the dashboard passes on every database.
package tablestest

import (
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

// An Opener connects to one database, as another process would.
type Opener func(domain.Epoch) (*dashboard.Tables, error)

// Run runs the suite, with a new database for each case.
func Run(t *testing.T, newDatabase func(*testing.T) Opener) {
	t.Helper()
	for name, check := range map[string]func(*testing.T, *fixture){
		"the status filter agrees with the domain":     statusFilter,
		"every status can be asked for":                everyStatus,
		"every destination of a link counts":           everyDestination,
		"short domains are kept apart":                 shortDomains,
		"tags, owners and words filter":                otherFilters,
		"a search ignores case and accents":            searchFolds,
		"a search finds a destination as it is read":   searchReadsDestinations,
		"text that folding lengthens is found":         searchLengthened,
		"only a search of names ignores accents":       searchNames,
		"pages are stable while links are added":       paging,
		"every way of finding links gives the same":    findingAgrees,
		"a purge removes the destination":              purge,
		"transparency counts what the log holds":       transparency,
		"links are found by their past":                pastDestinations,
		"an account's links at a time are found":       ownedAtATime,
		"links are found by whoever had or made them":  tiesAgree,
		"teams and their members are found":            teams,
		"each revision has its tags and campaign":      labels,
		"each owner has a feed":                        feeds,
		"tags are counted":                             tagCounts,
		"links are found by their external IDs":        externalIDs,
		"due links are found":                          dueLinks,
		"a list that is behind says so":                staleness,
		"a batch is applied once, whole or not at all": atomicity,
		"a bad event halts the projection there":       halting,
		"two workers double nothing":                   twoWorkers,
		"a rebuild under load fails no query":          rebuildUnderLoad,
		"a newer rebuild replaces an older":            competingRebuilds,
		"another log's tables answer nobody":           anotherLog,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := &fixture{t: t, log: testlog.New(t), opener: newDatabase(t)}
			f.tables = f.open("epoch")
			check(t, f)
		})
	}
}

type fixture struct {
	t      *testing.T
	log    testlog.Log
	opener Opener
	tables *dashboard.Tables
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) open(epoch domain.Epoch) *dashboard.Tables {
	f.t.Helper()
	tables, err := f.opener(epoch)
	f.check(err)
	f.t.Cleanup(func() { _ = tables.Close() })
	return tables
}

func (f *fixture) catchUp() {
	f.t.Helper()
	progress, err := f.tables.Progress(f.t.Context())
	f.check(err)
	f.check(f.tables.Apply(f.t.Context(), progress.Bookmark, f.log.All(progress.Bookmark.Position)))
}

func (f *fixture) page(filter dashboard.Filter, cursor string, limit int) dashboard.Page[domain.Link] {
	f.t.Helper()
	page, err := dashboard.NewQueries(f.tables, f.log).Links(f.t.Context(), filter, cursor, limit, time.Now())
	f.check(err)
	return page
}

func codesOf(links []domain.Link) []domain.Code {
	codes := make([]domain.Code, len(links))
	for i, link := range links {
		codes[i] = link.Code
	}
	return codes
}
