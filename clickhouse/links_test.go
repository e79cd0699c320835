package clickhouse

import (
	"errors"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
)

func project(t *testing.T, log testlog.Log, links *Links) {
	t.Helper()
	progress, err := links.Progress(t.Context())
	check(t, err)
	check(t, links.Apply(t.Context(), progress.Bookmark, log.All(progress.Bookmark.Position)))
}

func campaign(code domain.Code, name string) domain.LinkCreated {
	created := testlog.Created(code)
	query := "utm_source=mail&utm_campaign=" + name
	created.URL = domain.Destination("https://Shop.example/?" + query + "#utm_term=no")
	created.Tags = []domain.Tag{domain.Tag(name)}
	return created
}

func TestLinksAndTheirVersions(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	log := testlog.New(t)
	links := db.Links("epoch", log, true)
	log.Write("menu", campaign("menu", "spring+sale"))
	log.Write("gone", campaign("gone", "old"))
	project(t, log, links)
	log.Write("menu", domain.LinkDescribed{Tags: []domain.Tag{"summer"}}, testlog.Blocked())
	log.Write("gone", domain.LinkPurged{})
	log.Write("past", testlog.Created("past"), domain.LinkExpiryChanged{ExpiresAt: new(time.Unix(-1e10, 0))})
	log.Write(
		"far",
		testlog.Created("far"), domain.LinkExpiryChanged{ExpiresAt: new(time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC))},
	)
	project(t, log, links)
	// A worker that was paused writes its old rows after the purge.
	stale, err := revisionsOf(t.Context(), log, log.All(eventstore.Position{})[:2])
	check(t, errors.Join(err, db.insertRevisions(t.Context(), "epoch", stale)))

	expectViews := func() {
		t.Helper()
		expect(
			t,
			server,
			"SELECT code, revision, status, tags FROM links ORDER BY code",
			"far\t1\tactive\t[]\ngone\t1\tpurged\t[]\nmenu\t2\tblocked\t['summer']\npast\t1\texpired\t[]",
		)
		expect(
			t,
			server,
			"SELECT revision, status, tags, destination_host, utm_campaign, utm_term, owner "+
				"FROM link_versions WHERE code = 'menu' ORDER BY revision",
			"0\tactive\t['spring+sale']\tshop.example\tspring sale\t\tshop\n"+
				"1\tactive\t['summer']\tshop.example\tspring sale\t\tshop\n"+
				"2\tblocked\t['summer']\tshop.example\tspring sale\t\tshop",
		)
		expect(
			t, server,
			"SELECT count(), countIf(destination_host || utm_source != '') FROM link_versions WHERE code = 'gone'",
			"2\t0",
		)
		expect(t, server, "SELECT count() FROM links WHERE status = 'active'", "1")
	}
	expectViews()
	draft, err := links.NewDraft(t.Context())
	check(t, err)
	check(t, projections.Rebuild(t.Context(), log, draft, func(projections.RebuildProgress) { expectViews() }))
	expectViews()
	expect(t, server, "SELECT uniqExact(generation) FROM link_revisions", "1")

	another := testlog.New(t)
	if _, err := db.Links("another", another, false).Progress(t.Context()); err == nil {
		t.Error("another log's views were taken for its own")
	}
	another.Write("new", testlog.Created("new"))
	project(t, another, db.Links("another", another, true))
	expect(t, server, "SELECT code FROM links", "new")
}
