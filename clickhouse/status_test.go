package clickhouse

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// schema/links.sql restates which statuses an expiry outranks, once in each view.
func TestBothViewsGiveTheDomainsStatus(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	log := testlog.New(t)
	var links, versions []string
	for _, history := range testlog.StatusHistories(t, time.Now()) {
		code := history.Link.Code
		log.Write(code, history.Events...)
		records, err := log.ReadStream(t.Context(), eventstore.LinkStream(code))
		check(t, err)
		var link domain.Link
		for _, record := range records {
			link, err = eventstore.Fold(link, record)
			check(t, err)
			versions = append(versions, fmt.Sprintf("%s\t%d\t%s", code, link.Revision, link.Status(link.UpdatedAt)))
		}
		links = append(links, fmt.Sprintf("%s\t%s", code, link.Status(time.Now())))
	}
	project(t, log, db.Links("epoch", log, true))

	expect(t, server, "SELECT code, status FROM links ORDER BY code", strings.Join(links, "\n"))
	const eachVersion = "SELECT code, revision, status FROM link_versions ORDER BY code, revision"
	expect(t, server, eachVersion, strings.Join(versions, "\n"))

	var outlines []string
	check(t, db.EachOutline(t.Context(), func(outline domain.LinkOutline) error {
		link, err := eventstore.LoadLink(t.Context(), log, outline.Code)
		if outline.Owner != link.Owner || outline.Revision != link.Revision {
			t.Errorf("the outline of %+v is %+v", link, outline)
		}
		outlines = append(outlines, fmt.Sprintf("%s\t%s", outline.Code, outline.Status))
		return err
	}))
	if got := slices.Sorted(slices.Values(outlines)); !slices.Equal(got, links) {
		t.Errorf("the outlines are %q, want %q", got, links)
	}
}

func TestADatabaseOfTheFirstSchemaIsMigrated(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	db := open(t, server.URL)
	first, err := os.ReadFile("testdata/schema_1.sql")
	check(t, err)
	const version = "CREATE TABLE linkledger_schema (version UInt32) ENGINE = ReplacingMergeTree ORDER BY version;\n" +
		"INSERT INTO linkledger_schema SELECT 1"
	for statement := range strings.SplitSeq(string(first)+version, ";\n") {
		check(t, db.conn.Exec(t.Context(), statement))
	}
	// The first release has followed the whole log, and kept only links.
	log := testlog.New(t)
	writeOwners(t, log)
	writeModeration(t, log)
	records := log.All(eventstore.Position{})
	head := records[len(records)-1].Bookmark().Text()
	server.Query("INSERT INTO link_generations (generation, epoch) VALUES ('rebuilt', 'epoch')")
	server.Query("INSERT INTO link_progress (generation, checkpoint) VALUES ('rebuilt', '" + head + "')")
	server.Query(`INSERT INTO link_revisions (generation, code, revision, known_revision, standing)
		VALUES ('rebuilt', 'gone', 0, 5, 'active'), ('rebuilt', 'gone', 5, 5, 'purged')`)

	links := db.Links("epoch", log, true)
	progress, err := links.Progress(t.Context())
	check(t, err)
	// Halfway through the log, the link was not yet purged. The views must not go back to then.
	check(t, links.Apply(t.Context(), progress.Bookmark, records[:len(records)/2]))
	expect(t, server, "SELECT status FROM links WHERE code = 'gone'", "purged")
	expect(t, server, "SELECT count() FROM link_versions WHERE code = 'gone' AND destination_host != ''", "0")

	tomorrow := domain.LinkStartChanged{StartsAt: new(time.Now().Add(24 * time.Hour))}
	log.Write("bolt~sale", testlog.Created("bolt~sale"), tomorrow)
	project(t, log, links)
	expectModeration(t, server)
	const scheduled = "SELECT code, short_domain, status FROM links WHERE starts_at > now()"
	expect(t, server, scheduled, "bolt~sale\tbolt\tscheduled")

	// Only the upgrade reads the log again.
	progress, err = open(t, server.URL).Links("epoch", log, true).Progress(t.Context())
	check(t, err)
	if left := log.All(progress.Bookmark.Position); len(left) > 0 {
		t.Errorf("after a restart, %d records are to be applied again", len(left))
	}
}
