package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
)

// A summary outlasts its blocks, and then stands for the day's totals. These pick the summaries of the link $1 whose
// whole day lies between $2 and $3: those that stand for blocks, and those that stand for totals.
const (
	summariesInPeriod = "FROM click_summaries WHERE code = $1 AND day >= $2 AND day + 86400000 <= $3"
	summariesOfBlocks = summariesInPeriod + " AND day >= (SELECT boundary FROM click_state)"
	summariesOfTotals = summariesInPeriod + " AND day < (SELECT boundary FROM click_state)"
)

// These pick the blocks and the totals that those leave out. The second lists days, so that the key can skip the rest.
const (
	blocksNotSummarised = " AND last - last % 86400000 NOT IN (SELECT day " + summariesOfBlocks + ")"
	totalsNotSummarised = ` AND day IN (
		WITH RECURSIVE days (found) AS (
			SELECT min(day) FROM click_rollups WHERE code = $1 AND day >= $2
			UNION ALL SELECT (SELECT min(day) FROM click_rollups WHERE code = $1 AND day > found)
			FROM days WHERE found < $3)
		SELECT found FROM days WHERE found < $3 EXCEPT SELECT day ` + summariesOfTotals + ")"
)

// addSummaries gives a counter the summaries of its link and period.
func addSummaries(ctx context.Context, tx *sql.Tx, counter *counter) error {
	scope := counter.scope
	add := func(from string, start, end time.Time, convert func(clicks.Summary) clicks.Summary) error {
		var payload sql.RawBytes
		args := []any{string(scope.Code), start.UnixMilli(), end.UnixMilli()}
		return eachRow(ctx, tx, "SELECT payload "+from, args, []any{&payload}, func() error {
			day, err := clicks.DecodeSummary(payload)
			if err != nil {
				return unavailable(err)
			}
			return counter.addSummary(ctx, convert(day))
		})
	}
	asItIs := func(day clicks.Summary) clicks.Summary { return day }
	if err := add(summariesOfBlocks, scope.Start, scope.End, asItIs); err != nil {
		return err
	}
	return add(summariesOfTotals, scope.StartDay, scope.EndDay, clicks.Summary.AsTotals)
}

// A linkDay names one link's blocks of one UTC day. newest is the ID of the last of them to be added.
type linkDay struct {
	code        domain.Code
	day, newest int64
}

// A summaryMark says which blocks Summarise has dealt with: those up to an ID, and before a midnight.
type summaryMark struct{ block, before int64 }

// Summarise implements clicks.Store. It summarises each day that has ended, for the links with many clicks on it.
func (s *Store) Summarise(ctx context.Context, now time.Time) error {
	s.summarising.Lock()
	defer s.summarising.Unlock()
	mark := summaryMark{before: now.UnixMilli() / dayMillis * dayMillis}
	var due []linkDay
	err := s.snapshot(ctx, func(tx *sql.Tx) (err error) {
		var hasNews bool
		const news = `SELECT coalesce((SELECT max(id) FROM click_blocks), 0),
			EXISTS (SELECT 1 FROM click_blocks NOT INDEXED WHERE id > ? AND last < ?)`
		err = tx.QueryRowContext(ctx, news, s.summarised.block, mark.before).Scan(&mark.block, &hasNews)
		if err != nil {
			return unavailable(err)
		}
		if hasNews || mark.before != s.summarised.before {
			due, err = daysToSummarise(ctx, tx, mark.before)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, day := range due {
		if err := s.summariseDay(ctx, day); err != nil && !errors.Is(err, errTooManyKeys) {
			return err
		}
	}
	s.summarised = mark
	return nil
}

func daysToSummarise(ctx context.Context, tx *sql.Tx, before int64) (due []linkDay, err error) {
	// A block does not say how many bots and refused visits it has, so it is judged by its size.
	const clickBytes = 24
	const query = `SELECT code, day, newest FROM (
			SELECT code, last - last % 86400000 AS day, max(id) AS newest FROM click_blocks WHERE last < ?
			GROUP BY 1, 2 HAVING sum(length(payload)) >= ?
		) WHERE (code, day) NOT IN (SELECT code, day FROM click_summaries)`
	var found linkDay
	targets := []any{&found.code, &found.day, &found.newest}
	err = eachRow(ctx, tx, query, []any{before, clicks.MinSummarised * clickBytes}, targets, func() error {
		due = append(due, found)
		return nil
	})
	return due, err
}

var errTooManyKeys = errors.New("a day with so many referrers has no summary")

// summariseDay counts without holding up any writer. It then stores the summary only if no block has been added since.
func (s *Store) summariseDay(ctx context.Context, of linkDay) error {
	const ofDay = "code = $1 AND last >= $2 AND last < $2 + 86400000"
	var made clicks.Summary
	err := s.snapshot(ctx, func(tx *sql.Tx) (err error) {
		period := clicks.Period{Start: time.UnixMilli(of.day), End: time.UnixMilli(of.day + dayMillis)}
		counter := newCounter(tx, clicks.Scope{Code: of.code, Period: period}, func(part []clicks.VersionCount) error {
			made.Versions = append(made.Versions, part...)
			return nil
		})
		err = eachClick(ctx, tx, ofDay, []any{string(of.code), of.day}, func(c *clicks.Click) error {
			if err := counter.addClick(ctx, c); err != nil || !counter.rankings.hasSpilled() {
				return err
			}
			return errTooManyKeys
		})
		if err != nil {
			return err
		}
		made.Counts, err = counter.finish(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx, _ *storeState) error {
		const insert = "INSERT OR REPLACE INTO click_summaries SELECT $1, $2, $3 " +
			"WHERE (SELECT max(id) FROM click_blocks WHERE " + ofDay + ") = $4"
		_, err := tx.ExecContext(ctx, insert, string(of.code), of.day, made.Encode(), of.newest)
		return err
	})
}
