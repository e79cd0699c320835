package clickhouse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// schema.sql restates which statuses an expiry outranks, once in each view.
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

func TestADatabaseOfTheFirstSchemaGoesOnServing(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	for _, statement := range []string{
		"ALTER TABLE linkledger_schema DELETE WHERE version > 1 SETTINGS mutations_sync = 1",
		"INSERT INTO linkledger_schema SELECT 1",
	} {
		check(t, db.conn.Exec(t.Context(), statement))
	}
	db.prepared.Store(false)
	log := testlog.New(t)
	tomorrow := domain.LinkStartChanged{StartsAt: new(time.Now().Add(24 * time.Hour))}
	log.Write("bolt~sale", testlog.Created("bolt~sale"), tomorrow)
	project(t, log, db.Links("epoch", log, true))
	expect(t, server, "SELECT code, status, starts_at > now() FROM links", "bolt~sale\tscheduled\t1")
}
