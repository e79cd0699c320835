package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
)

// A link with millions of clicks would be slow to count. So once a day, an hour or a quarter has ended, a job stores a
// summary of it for each link that was busy then, and Count reads single clicks only between the summaries.
//
// A summary must never hide a click that came late. So after each batch is stored, and before it is acknowledged, its
// quarters are counted in click_arrivals. A summary records its span's arrivals as they were before its clicks were
// read, and is used only while they are still the same. A day's summary outlasts its clicks, and then stands for
// its totals.

const (
	oneDay = 24 * time.Hour
	// maxSummaryCounts is the most counts that one summary has.
	maxSummaryCounts = 30_000
)

var errTooManyKeys = errors.New("there are too many referrers to hold them all")

// arrivalsBySpan gives the arrivals of every day, and of every hour and quarter after the boundary.
const arrivalsBySpan = `
	SELECT toUInt32(intDiv(quarter, seconds) * seconds) AS start, toUInt32(seconds) AS length, sum(batches) AS number
	FROM click_arrivals ARRAY JOIN [86400, 3600, 900] AS seconds
	WHERE seconds = 86400 OR quarter >= ` + boundarySeconds + ` GROUP BY start, length`

const boundarySeconds = "toUInt32(" + firstRawDay + ") * 86400"

// A summarySpan is a day, an hour or a quarter, in Unix seconds, as it was after some arrivals.
type summarySpan struct {
	start, seconds uint32
	arrivals       uint64
}

func (s summarySpan) span() span {
	return span{time.Unix(int64(s.start), 0), time.Unix(int64(s.start)+int64(s.seconds), 0)}
}

func (s summarySpan) isDay() bool { return time.Duration(s.seconds)*time.Second == oneDay }

// countArrival records that a batch of clicks or totals with these times has been stored.
func (d *Database) countArrival(ctx context.Context, times []time.Time) error {
	var quarters []uint32
	var ones []uint64
	seen := map[uint32]bool{}
	for _, at := range times {
		if start := uint32(at.Truncate(15 * time.Minute).Unix()); !seen[start] {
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

// Summarise implements clicks.Store. It takes the spans that have had arrivals since they were last summarised. Hours
// serve today, and periods that begin inside a UTC day. Quarters serve only the hour that is under way.
func (d *Database) Summarise(ctx context.Context, now time.Time) error {
	const query = `SELECT start, length, number FROM (` + arrivalsBySpan + `)
		WHERE start >= ` + boundarySeconds + ` AND start + length <= $1 AND (length > 900 OR start >= $2)
			AND (start, length, number) NOT IN (
			SELECT span_start, span_seconds, arrivals FROM click_summaries WHERE code = '')
		ORDER BY length DESC, start DESC`
	return d.use(ctx, func() error {
		var due []summarySpan
		var found summarySpan
		args := []any{now.Unix(), now.Truncate(time.Hour).Unix()}
		err := d.eachRow(ctx, query, args, []any{&found.start, &found.seconds, &found.arrivals}, func() error {
			due = append(due, found)
			return nil
		})
		for i := 0; err == nil && i < len(due); i++ {
			err = d.summariseSpan(ctx, due[i])
		}
		return err
	})
}

// summariseSpan writes the summaries of the links that were busy in a span, and then the row that says so.
func (d *Database) summariseSpan(ctx context.Context, due summarySpan) error {
	everyLink := &selection{condition: "true"}
	busy, err := d.texts(ctx, fmt.Sprintf("SELECT toString(code) %s GROUP BY code HAVING count() >= %d",
		everyLink.eventsWithRepeats([]span{due.span()}), clicks.MinSummarised))
	if err != nil {
		return err
	}
	store := func(code string, payload []byte) error {
		return d.insert(ctx, "click_summaries",
			[]string{code}, []uint32{due.start}, []uint32{due.seconds}, []uint64{due.arrivals},
			[]string{string(payload)})
	}
	for _, code := range busy {
		made, err := d.summariseLink(ctx, domain.Code(code), due)
		if err == nil {
			err = store(code, made.Encode())
		}
		if err != nil && !errors.Is(err, errTooManyKeys) {
			return err
		}
	}
	return store("", nil)
}

func (d *Database) summariseLink(ctx context.Context, code domain.Code, due summarySpan) (clicks.Summary, error) {
	picked, err := selectionOf(clicks.Scope{Code: code})
	if err != nil {
		return clicks.Summary{}, err
	}
	spans := []span{due.span()}
	facts := eventFacts(clicks.LinkLists(), picked.events(spans))
	made, err := d.allCounts(ctx, groupFacts(facts, clicks.LinkLists()), picked)
	// The visitors of two parts of a day cannot be added up, so only a whole day's summary has them.
	if err != nil || !due.isDay() {
		return made, err
	}
	visitors, err := d.countVisitors(ctx, picked, picked.eventsWithRepeats(spans))
	made.Counts = append(made.Counts, visitors)
	return made, err
}

// allCounts gives the whole of a query of counts, or errTooManyKeys.
func (d *Database) allCounts(ctx context.Context, query string, picked *selection) (clicks.Summary, error) {
	var all clicks.Summary
	rows := 0
	limited := fmt.Sprintf("%s LIMIT %d", query, maxSummaryCounts+1)
	err := d.eachCount(ctx, limited, picked, func(count clicks.Count) error {
		rows++
		addCount(&all, count)
		return nil
	})
	if err == nil && rows > maxSummaryCounts {
		return clicks.Summary{}, errTooManyKeys
	}
	return all, err
}
