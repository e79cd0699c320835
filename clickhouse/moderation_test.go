package clickhouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/queries"
)

const marketing = domain.TeamID("team0123456789abcdef")

// minute gives a time in the history that writeModeration and writeOwners make.
func minute(n int) time.Time { return time.Date(2020, 3, 1, 12, n, 0, 0, time.UTC) }

// writeAt appends one event at a minute.
func writeAt(t *testing.T, log testlog.Log, n int, stream eventstore.Stream, event domain.Event) {
	t.Helper()
	earlier, err := log.ReadStream(t.Context(), stream)
	check(t, err)
	next := domain.Revision(len(earlier))
	record, err := eventstore.Encode(eventstore.Envelope{
		ID: uuid.New(), Operation: uuid.New(), Stream: stream, Revision: next, Time: minute(n),
		Actor: domain.Actor{Kind: domain.ActorAccount, ID: "secret"},
	}, event)
	check(t, err)
	_, err = log.Append(t.Context(), stream, next-1, record)
	check(t, err)
}

// writeModeration gives reports, blocks and appeals of every outcome. All that analysts must not see says "secret".
func writeModeration(t *testing.T, log testlog.Log) {
	t.Helper()
	link := func(n int, code domain.Code, event domain.Event) {
		writeAt(t, log, n, eventstore.LinkStream(code), event)
	}
	block := func(n int, code domain.Code, id domain.BlockID, source domain.BlockSource, ground domain.Ground) {
		link(n, code, domain.LinkBlocked{
			BlockID: id, Source: source, Ground: ground, Automatic: source == domain.SourceRule,
			By: "secret", Reason: "secret", Note: "secret", Evidence: "secret",
		})
	}
	lift := func(n int, code domain.Code, ids ...domain.BlockID) {
		link(n, code, domain.LinkUnblocked{BlockIDs: ids, Reason: "secret"})
	}
	appeal := func(n int, id domain.AppealID, ids ...domain.BlockID) {
		code, _ := id.Link()
		link(n, code, domain.AppealFiled{AppealID: id, BlockIDs: ids, Statement: "secret"})
	}
	endAppeal := func(n int, id domain.AppealID, outcome domain.AppealStatus) {
		code, _ := id.Link()
		link(n, code, domain.AppealDecided{AppealID: id, Outcome: outcome, Reason: "secret"})
	}
	report := func(n int, id domain.ReportID, code domain.Code, category domain.ReportCategory) {
		writeAt(t, log, n, eventstore.ReportStream(id), domain.ReportFiled{
			ReportID: id, Code: code, Source: domain.SourceReport, Category: category, Statement: "secret",
		})
	}
	decide := func(n int, id domain.ReportID, code domain.Code, outcome domain.ReportStatus, block domain.BlockID) {
		writeAt(t, log, n, eventstore.ReportStream(id), domain.ReportDecided{
			Code: code, Outcome: outcome, BlockID: block, Ground: domain.GroundPolicy,
			By: "secret", Reason: "secret", Note: "secret",
		})
	}
	for _, code := range []domain.Code{"scam", "bolt~fake", "fair", "gone"} {
		created := testlog.Created(code)
		created.URL += "/secret"
		created.CreatedAt = minute(0)
		link(0, code, created)
	}
	report(0, "a1", "scam", domain.CategoryPhishing)
	report(3, "a2", "scam", "")
	block(10, "scam", "b1", domain.SourceReport, domain.GroundPolicy)
	decide(11, "a1", "scam", domain.ReportBlocked, "b1")
	decide(11, "a2", "scam", domain.ReportBlocked, "b1")
	report(12, "a3", "scam", domain.CategorySpam) // The block came first.
	decide(13, "a3", "scam", domain.ReportBlocked, "b1")
	appeal(14, "scam.1", "b1")
	endAppeal(16, "scam.1", domain.AppealRejected)

	writeAt(t, log, 5, eventstore.ReportStream("f1"), domain.ReportFiled{
		ReportID: "f1", Code: "fair", Source: domain.SourceRule, BlockID: "scan", Evidence: "secret",
	})
	block(5, "fair", "scan", domain.SourceRule, domain.GroundPolicy)
	appeal(6, "fair.1", "scan")
	endAppeal(20, "fair.1", domain.AppealUpheld)
	lift(20, "fair", "scan")
	decide(20, "f1", "fair", domain.ReportDismissed, "")
	lift(21, "fair", "sweep-1") // It had not been made yet.
	report(22, "a4", "fair", domain.CategoryOther)
	decide(30, "a4", "fair", domain.ReportDismissed, "")
	report(31, "a5", "bolt~fake", domain.CategoryIllegal)

	block(32, "bolt~fake", "sweep-1", domain.SourceSweep, domain.GroundPolicy)
	block(33, "bolt~fake", "b1", domain.SourceReviewer, domain.GroundLaw)
	appeal(34, "bolt~fake.1", "sweep-1", "b1")
	block(32, "scam", "sweep-1", domain.SourceSweep, domain.GroundPolicy)
	appeal(35, "scam.2", "sweep-1")
	endAppeal(36, "scam.2", domain.AppealRejected)
	block(32, "gone", "sweep-1", domain.SourceSweep, domain.GroundPolicy)
	appeal(37, "gone.1", "sweep-1")
	lift(38, "gone", "sweep-1")
	endAppeal(38, "gone.1", domain.AppealClosed)
	link(39, "gone", domain.LinkPurged{})
}

func writeOwners(t *testing.T, log testlog.Log) {
	t.Helper()
	shop, team := eventstore.AccountStream("shop"), eventstore.TeamStream(marketing)
	profile := domain.Profile{Name: "Stall", Roles: []domain.Role{domain.RoleOwner}, Tier: "secret"}
	writeAt(t, log, 0, shop, domain.AccountCreated{AccountID: "shop", Profile: profile, Reason: "secret"})
	profile.Name = "Shop"
	writeAt(t, log, 1, shop, domain.AccountChanged{Profile: profile})
	writeAt(t, log, 2, shop, domain.KeyAdded{KeyID: "k1", Label: "secret", Hash: "secret"})
	writeAt(t, log, 3, team, domain.TeamCreated{TeamID: marketing, Name: "Sales"})
	writeAt(t, log, 4, team, domain.TeamRenamed{Name: "Marketing"})
}

// projectWithRepeats applies the log in several batches. Then workers that were paused write their rows again.
func projectWithRepeats(t *testing.T, db *Database, log testlog.Log) {
	t.Helper()
	const perBatch = 20
	links := db.Links("epoch", log, true)
	records := log.All(eventstore.Position{})
	var at eventstore.Bookmark
	for batch := range slices.Chunk(records, perBatch) {
		check(t, links.Apply(t.Context(), at, batch))
		at = batch[len(batch)-1].Bookmark()
	}
	for _, repeated := range [][]eventstore.Record{records, records[:len(records)/2], records[:1]} {
		rows, err := changesOf(t.Context(), log, repeated)
		check(t, err)
		check(t, db.insertChanges(t.Context(), "epoch", rows))
	}
}

// lines gives what a query prints, from rows whose cells are set apart by bars.
func lines(rows ...string) string {
	return strings.ReplaceAll(strings.Join(rows, "\n"), "|", "\t")
}

// expectModeration checks the views of what writeModeration and writeOwners wrote. Times are given as minutes.
func expectModeration(t *testing.T, server *services.ClickHouse) {
	t.Helper()
	const times = "SELECT * REPLACE (toMinute(%[1]s) AS %[1]s, toMinute(%[2]s) AS %[2]s) FROM %[3]s ORDER BY 1, 2"
	expect(t, server, fmt.Sprintf(times, "filed_at", "decided_at", "reports"), lines(
		`a1|scam|0|11|report|policy|blocked|phishing|b1|default`,
		`a2|scam|3|11|report|policy|blocked|other|b1|default`,
		`a3|scam|12|13|report|policy|blocked|spam|b1|default`,
		`a4|fair|22|30|report||dismissed|other||default`,
		`a5|bolt~fake|31|\N|report||open|illegal||bolt`,
		`f1|fair|5|20|rule||dismissed|other|scan|default`,
	))
	expect(t, server, fmt.Sprintf(times, "blocked_at", "lifted_at", "blocks"), lines(
		`b1|bolt~fake|33|\N|reviewer|law|standing|false|bolt`,
		`b1|scam|10|\N|report|policy|standing|false|default`,
		`scan|fair|5|20|rule|policy|lifted|true|default`,
		`sweep-1|bolt~fake|32|\N|sweep|policy|standing|false|bolt`,
		`sweep-1|gone|32|38|sweep|policy|lifted|false|default`,
		`sweep-1|scam|32|\N|sweep|policy|standing|false|default`,
	))
	expect(t, server, fmt.Sprintf(times, "filed_at", "decided_at", "appeals"), lines(
		`bolt~fake.1|bolt~fake|34|\N|reviewer|law|open|['sweep-1','b1']|bolt`,
		`fair.1|fair|6|20|rule|policy|upheld|['scan']|default`,
		`gone.1|gone|37|38|sweep|policy|closed|['sweep-1']|default`,
		`scam.1|scam|14|16|report|policy|rejected|['b1']|default`,
		`scam.2|scam|35|36|sweep|policy|rejected|['sweep-1']|default`,
	))
	expect(t, server, "SELECT * REPLACE (toMinute(created_at) AS created_at) FROM accounts ORDER BY owner", lines(
		fmt.Sprintf(`%s|anonymous|%s|\N`, domain.AnonymousOwner, domain.AnonymousCaller().Name),
		"shop|account|Shop|0",
		string(marketing)+"|team|Marketing|3",
	))
	for view, count := range map[string]string{"reports": "6", "blocks": "6", "appeals": "5", "accounts": "3"} {
		expect(t, server, "SELECT count() FROM "+view, count)
	}
}

func TestTheViewsOfModerationAndOwners(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	log := testlog.New(t)
	writeOwners(t, log)
	writeModeration(t, log)
	projectWithRepeats(t, db, log)
	expectModeration(t, server)
	for _, table := range projectedTables {
		if rows := server.Query("SELECT * FROM " + table); strings.Contains(rows, "secret") {
			t.Errorf("%s holds a private value:\n%s", table, rows)
		}
	}

	draft, err := db.Links("epoch", log, false).NewDraft(t.Context())
	check(t, err)
	check(t, projections.Rebuild(t.Context(), log, draft, func(projections.RebuildProgress) {
		expectModeration(t, server)
	}))
	expectModeration(t, server)
	for _, table := range projectedTables {
		expect(t, server, "SELECT uniqExact(generation) FROM "+table, "1")
	}

	another := testlog.New(t)
	another.Write("new", testlog.Created("new"))
	project(t, another, db.Links("another", another, true))
	for _, view := range []string{"reports", "blocks", "appeals", "accounts WHERE kind != 'anonymous'"} {
		expect(t, server, "SELECT count() FROM "+view, "0")
	}
}

// counts writes the figures that are not zero as sumMap does.
func counts[K ~string](figures map[K]int) string {
	var keys, values []string
	for _, key := range slices.Sorted(maps.Keys(figures)) {
		if figures[key] > 0 {
			keys = append(keys, "'"+string(key)+"'")
			values = append(values, fmt.Sprint(figures[key]))
		}
	}
	return fmt.Sprintf("([%s],[%s])", strings.Join(keys, ","), strings.Join(values, ","))
}

func TestTheViewsGiveTheFiguresOfTransparency(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	c := core.New(t)
	writeModeration(t, c.Log)
	c.CatchUp()
	projectWithRepeats(t, db, c.Log)
	analyst := c.NewAccount("Anna", domain.RoleAnalyst)

	for _, period := range [][2]int{{0, 59}, {11, 35}} {
		from, to := minute(period[0]), minute(period[1])
		want, err := c.Queries.Transparency(
			t.Context(), analyst.Caller, queries.Period{From: from.Format(time.RFC3339), To: to.Format(time.RFC3339)},
		)
		check(t, err)
		expectFigures := func(query string, figures ...any) {
			t.Helper()
			const with = "WITH '%s' AS period_start, '%s' AS period_end, " +
				"at -> ifNull(at >= period_start AND at < period_end, 0) AS during "
			query = fmt.Sprintf(with, from.Format(time.DateTime), to.Format(time.DateTime)) + query
			expect(t, server, query, strings.Join(strings.Fields(fmt.Sprintln(figures...)), "\t"))
		}
		const filed = `SELECT countIf(during(filed_at)),
			countIf(during(filed_at) AND ifNull(decided_at >= period_end, 1)),
			quantileExactInclusiveIf(0.5)(
				dateDiff('second', filed_at, decided_at), during(decided_at) AND outcome != 'closed'), `
		ended := func(outcome string) string { return "countIf(during(decided_at) AND outcome = '" + outcome + "')" }
		for test, figures := range map[string]domain.ReportFigures{"=": want.Reports, "!=": want.Findings} {
			expectFigures(
				filed+ended("blocked")+", "+ended("dismissed")+", sumMapIf([category], [1], during(filed_at)) "+
					"FROM reports WHERE source "+test+" 'report'",
				figures.Filed, figures.Open, *figures.MedianSecondsToDecision, figures.Blocked, figures.Dismissed,
				counts(figures.ByCategory),
			)
		}
		appeals, blocks := want.Appeals, want.Blocks
		expectFigures(
			filed+ended("upheld")+", "+ended("rejected")+", "+ended("closed")+" FROM appeals",
			appeals.Filed, appeals.Open, *appeals.MedianSecondsToDecision, appeals.Upheld, appeals.Rejected,
			appeals.Closed,
		)
		expectFigures(
			`SELECT count(), countIf(automatic), countIf(NOT automatic), sumMap([source], [1]), sumMap([ground], [1])
			FROM blocks WHERE during(blocked_at)`,
			blocks.Total, blocks.Automatic, blocks.Manual, counts(blocks.BySource), counts(blocks.ByGround),
		)
		expectFigures("SELECT count() FROM blocks WHERE during(lifted_at)", blocks.Lifted)
	}
}
