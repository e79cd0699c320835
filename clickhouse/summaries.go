package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"linkledger/clicks"
)

// A link with millions of clicks would be slow to count. So once a day, an hour or a quarter has ended, a job stores a
// summary of it for each link that was busy then, and Count reads single clicks only between the summaries.
//
// A summary must never hide a click that came late. So after each batch is stored, and before it is acknowledged, its
// quarters are counted in click_arrivals. A summary records its span's arrivals as they were before its clicks were
// read, and is used only while they are still the same.

const (
	quarterHour = 15 * time.Minute
	oneDay      = 24 * time.Hour

	// A link is busy in a span with minSummarised clicks. Past maxReferrers, its summary would be too large for a row.
	minSummarised = 1000
	maxReferrers  = 20_000
	// maxSummaries bounds the length of a query's text, which lists the gaps between them.
	maxSummaries = 400
)

// arrivalsBySpan gives the arrivals of every day, hour and quarter after the boundary.
const arrivalsBySpan = `
	SELECT toUInt32(intDiv(quarter, seconds) * seconds) AS start, toUInt32(seconds) AS length, sum(batches) AS number
	FROM click_arrivals ARRAY JOIN [86400, 3600, 900] AS seconds
	WHERE quarter >= toUInt32(` + firstRawDay + `) * 86400 GROUP BY start, length`

func (s span) length() time.Duration { return s.end.Sub(s.start) }

func spanOf(start, seconds uint32) span {
	return span{time.Unix(int64(start), 0), time.Unix(int64(start)+int64(seconds), 0)}
}

// countArrival records that a batch has been stored.
func (d *Database) countArrival(ctx context.Context, batch []clicks.Click) error {
	var quarters []uint32
	var ones []uint64
	seen := map[uint32]bool{}
	for i := range batch {
		if start := uint32(batch[i].Time.Truncate(quarterHour).Unix()); !seen[start] {
			seen[start] = true
			quarters = append(quarters, start)
			ones = append(ones, 1)
		}
	}
	return d.insert(ctx, "click_arrivals (quarter, batches)", quarters, ones)
}

// countEarlierArrivals lets Summarise find the clicks of a release that counted no arrivals.
func (d *Database) countEarlierArrivals(ctx context.Context) error {
	return d.conn.Exec(ctx, `INSERT INTO click_arrivals (quarter, batches)
		SELECT DISTINCT toUInt32(intDiv(toUnixTimestamp64Milli(time), 900000) * 900), 1 FROM click_events`)
}

// currentSummaries gives the spans whose summaries a count of the scope can use, in order and not overlapping.
func (d *Database) currentSummaries(ctx context.Context, scope clicks.Scope) (spans []span, err error) {
	if scope.Code == "" || !scope.Filter.IsZero() {
		return nil, nil
	}
	const query = `SELECT span_start, span_seconds FROM click_summaries
		WHERE code = ? AND (span_start, span_seconds, arrivals) IN (` + arrivalsBySpan + `)
		ORDER BY span_start, span_seconds DESC`
	var start, seconds uint32
	coveredUntil := scope.Start
	err = d.eachRow(ctx, query, []any{string(scope.Code)}, []any{&start, &seconds}, func() error {
		found := spanOf(start, seconds)
		if !found.start.Before(coveredUntil) && !found.end.After(scope.End) && len(spans) < maxSummaries {
			spans = append(spans, found)
			coveredUntil = found.end
		}
		return nil
	})
	return spans, err
}

// gapsBetween gives what some spans, which are in order, leave of a whole.
func gapsBetween(spans []span, whole span) (gaps []span) {
	from := whole.start
	for _, covered := range spans {
		if from.Before(covered.start) {
			gaps = append(gaps, span{from, covered.start})
		}
		from = covered.end
	}
	return append(gaps, span{from, whole.end})
}

// summaryCounts is the query of the counts in a link's summaries. If the boundary has just passed one, the day's totals
// are counted in its place.
func summaryCounts(picked *selection, spans []span) string {
	keys := column(spans, func(s *span) string {
		return fmt.Sprintf("(%d, %d)", int64(s.length().Seconds()), s.start.Unix())
	})
	return `SELECT toString(dimensions), keys, key_clicks, key_bots, key_identified
		FROM (SELECT * FROM click_summaries FINAL WHERE ` + picked.condition + `
			AND (span_seconds, span_start) IN (` + strings.Join(keys, ", ") + `)
			AND span_start >= toUInt32(` + firstRawDay + `) * 86400)
		ARRAY JOIN dimensions, keys, key_clicks, key_bots, key_identified`
}

// dueSpans are some spans of one length, on one UTC day, that have had arrivals since they were last summarised.
type dueSpans struct {
	seconds  uint32
	starts   []uint32
	arrivals []uint64
}

// Summarise implements clicks.Store.
func (d *Database) Summarise(ctx context.Context, now time.Time) error {
	const query = `SELECT length, groupArray(start), groupArray(number) FROM (` + arrivalsBySpan + `)
		WHERE start + length <= ? AND (start, length, number) NOT IN (
			SELECT span_start, span_seconds, arrivals FROM click_summaries WHERE code = '')
		GROUP BY length, intDiv(start, 86400) AS day ORDER BY length DESC, day DESC`
	return d.use(ctx, func() error {
		var all []dueSpans
		var due dueSpans
		err := d.eachRow(ctx, query, []any{now.Unix()}, []any{&due.seconds, &due.starts, &due.arrivals}, func() error {
			all = append(all, due)
			due = dueSpans{}
			return nil
		})
		for i := 0; err == nil && i < len(all); i++ {
			err = d.summarise(ctx, all[i])
		}
		return err
	})
}

// summarise writes the summaries of the links that were busy in the spans, and then the rows that say so.
func (d *Database) summarise(ctx context.Context, due dueSpans) error {
	spans := column(due.starts, func(start *uint32) span { return spanOf(*start, due.seconds) })
	spanStart := fmt.Sprintf("toUInt32(intDiv(toUnixTimestamp64Milli(time), %d) * %d)", 1000*due.seconds, due.seconds)
	everyLink := &selection{condition: "true"}
	busy := fmt.Sprintf("SELECT code, %s AS span_start %s GROUP BY ALL HAVING count() >= %d AND uniq(referrer_host) <= %d",
		spanStart, everyLink.eventsWithRepeats(spans), minSummarised, maxReferrers)
	// The server works out the list once for each time that a query names it, and more clicks may arrive in between.
	// So it is read first, and sent back beside the query.
	picked, err := d.selectBusy(ctx, busy, spanStart)
	if err != nil {
		return err
	}
	if picked != nil {
		query := summariseQuery(picked, spans, spanStart, due.seconds)
		if err := d.conn.Exec(picked.in(ctx), query, due.starts, due.arrivals); err != nil {
			return err
		}
	}
	return d.insert(ctx, "click_summaries (span_start, span_seconds, arrivals)",
		due.starts, column(spans, func(*span) uint32 { return due.seconds }), due.arrivals)
}

// selectBusy gives the selection of the links and spans that a query lists, or nil if there are none.
func (d *Database) selectBusy(ctx context.Context, query, spanStart string) (*selection, error) {
	table, err := ext.NewTable("busy", ext.Column("busy_code", "String"), ext.Column("busy_start", "UInt32"))
	if err != nil {
		return nil, err
	}
	var code string
	var start uint32
	err = d.eachRow(ctx, query+countSettings, nil, []any{&code, &start}, func() error { return table.Append(code, start) })
	if err != nil || code == "" {
		return nil, err
	}
	condition := "code IN (SELECT busy_code FROM busy) AND (toString(code), " + spanStart + ") IN busy"
	return &selection{condition: condition, tables: []*ext.Table{table}}, nil
}

// summariseQuery takes the spans' starts as $1, and their arrivals as $2.
func summariseQuery(picked *selection, spans []span, spanStart string, seconds uint32) string {
	lists := clicks.LinkLists()
	facts := fmt.Sprintf("SELECT *, toUInt32(intDiv(start, %[1]d) * %[1]d) AS span_start FROM (%[2]s)",
		seconds, eventFacts(lists, picked.events(spans)))
	counts := groupFacts(facts, lists, "code, span_start, ")
	if spans[0].length() == oneDay {
		counts += ` UNION ALL SELECT code, span_start, 'visitors', '', toInt64(count()), 0, 0 FROM (
			SELECT code, ` + spanStart + " AS span_start, visitor " + picked.eventsWithRepeats(spans) + `
			AND visitor != 0 GROUP BY ALL) GROUP BY code, span_start`
	}
	return fmt.Sprintf(`INSERT INTO click_summaries
		SELECT code, span_start, %d, arrayElement($2, indexOf($1, span_start)), counts.1, counts.2, counts.3, counts.4, counts.5
		FROM (SELECT code, span_start, groupArray((dimension, key, clicks, bots, identified)) AS counts
			FROM (%s) GROUP BY code, span_start)`, seconds, counts) + countSettings
}
