package clickhouse

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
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
			"far\t1\tactive\t[]\ngone\t1\tpurged\t['old']\nmenu\t2\tblocked\t['summer']\npast\t1\texpired\t[]",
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

// Each query in the manual is run on a little data, as the analyst's user, and must find something.
func TestTheManualsQueries(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	log := testlog.New(t)
	log.Write("menu", campaign("menu", "spring"), domain.LinkDescribed{Tags: []domain.Tag{"summer"}})
	log.Write("unvisited", testlog.Created("unvisited"))
	log.Write("scam", testlog.Created("scam"), testlog.Blocked())
	project(t, log, db.Links("epoch", log, true))
	phone := clicks.Audience{
		ReferrerHost: "news.example",
		Country:      "SE",
		Device:       clicks.Mobile,
		Browser:      "Safari",
		OS:           "iOS",
	}
	var batch []clicks.Click
	for _, c := range []clicks.Click{
		{Code: "menu", Audience: phone},
		{Code: "menu", Audience: phone},
		{Code: "menu", Revision: 1},
		{Code: "scam"},
		{Code: "menu", Audience: clicks.Audience{Bot: true}},
	} {
		c.ID, c.Owner, c.Time = uuid.New(), "shop", time.Now()
		batch = append(batch, c)
	}
	_, err := db.Add(t.Context(), batch)
	check(t, err)

	manual, err := os.ReadFile("../docs/analytics.md")
	check(t, err)
	queries := regexp.MustCompile(`(?m)^-- (\d+)\. .*\n([^;]+);`).FindAllStringSubmatch(string(manual), -1)
	if len(queries) != 10 {
		t.Fatalf("the manual has %d queries", len(queries))
	}
	analyst := open(t, strings.Replace(server.URL, "linkledger:PASSWORD@", "analyst@", 1))
	for _, query := range queries {
		var rows uint64
		err := analyst.conn.QueryRow(t.Context(), "SELECT count() FROM ("+query[2]+")").Scan(&rows)
		if err != nil || rows == 0 {
			t.Errorf("query %s gave %d rows, %v", query[1], rows, err)
		}
		if strings.Contains(query[2], "ARRAY JOIN") {
			expect(t, server, query[2], "spring\t2\nsummer\t1")
		}
	}
	if err := analyst.conn.Exec(t.Context(), "TRUNCATE TABLE click_events"); err == nil {
		t.Error("the analyst can write")
	}
}
