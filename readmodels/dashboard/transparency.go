package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// transparencyQuery takes the moderation table, and a period from $1 up to $2. It is one statement, so that all its
// figures are of one moment. Each part reads a range of an index, and gives a row for each group and not for each item.
// Its columns are the fields of a tally.
const transparencyQuery = `
	SELECT 'opened', kind, source, category, ground, automatic, '', count(*),
		count(*) FILTER (WHERE closed_at IS NULL OR closed_at >= $2)
	FROM %[1]s WHERE opened_at >= $1 AND opened_at < $2
	GROUP BY kind, source, category, ground, automatic
	UNION ALL
	SELECT 'closed', kind, source, '', '', 0, outcome, count(*), 0
	FROM %[1]s WHERE closed_at >= $1 AND closed_at < $2
	GROUP BY kind, source, outcome
	UNION ALL
	SELECT 'median', kind, min(source), '', '', 0, '', (min(waited) + max(waited)) / 2, 0
	FROM (
		SELECT kind, source, closed_at - opened_at AS waited,
			row_number() OVER (PARTITION BY kind, source = 'report' ORDER BY closed_at - opened_at) AS place,
			count(*) OVER (PARTITION BY kind, source = 'report') AS decided
		FROM %[1]s WHERE closed_at >= $1 AND closed_at < $2 AND kind <> 'block' AND outcome <> 'closed'
	) AS decisions
	WHERE place IN ((decided + 1) / 2, (decided + 2) / 2)
	GROUP BY kind, source = 'report'`

// A measure says what a tally's value is.
type measure string

const (
	// opened and closed count items. median is the microseconds that they waited for a decision.
	opened measure = "opened"
	closed measure = "closed"
	median measure = "median"
)

// A tally is one figure of a group of reports, blocks or appeals. The fields that do not apply to it are empty.
type tally struct {
	measure   measure
	kind      kind
	source    domain.BlockSource
	category  domain.ReportCategory
	ground    domain.Ground
	automatic int
	outcome   string
	value     int64
	// stillOpen counts those of the opened items that were not closed by the period's end.
	stillOpen int
}

// Transparency gives the figures from start up to, but not including, end, and reports whether the tables are current.
func (q *Queries) Transparency(ctx context.Context, start, end time.Time) (domain.Transparency, bool, error) {
	current, err := q.Await(ctx)
	if err != nil {
		return domain.Transparency{}, false, err
	}
	figures, err := q.tables.transparency(ctx, q.tables.db, start, end)
	return figures, current, unavailable(err)
}

func (t *Tables) transparency(ctx context.Context, db querier, start, end time.Time) (domain.Transparency, error) {
	query := fmt.Sprintf(transparencyQuery, t.moderation())
	rows, err := db.QueryContext(ctx, query, start.UnixMicro(), end.UnixMicro())
	if err != nil {
		return domain.Transparency{}, err
	}
	tallies, err := sqldb.Collect(rows, func(rows *sql.Rows, t *tally) error {
		return rows.Scan(
			&t.measure, &t.kind, &t.source, &t.category, &t.ground, &t.automatic, &t.outcome, &t.value, &t.stillOpen,
		)
	})
	figures := domain.NewTransparency()
	for _, counted := range tallies {
		switch {
		case counted.kind == blockKind:
			counted.addToBlocks(&figures.Blocks)
		case counted.kind == appealKind:
			counted.addToAppeals(&figures.Appeals)
		case counted.source == domain.SourceReport:
			counted.addToReports(&figures.Reports)
		default:
			counted.addToReports(&figures.Findings)
		}
	}
	return figures, err
}

func (t tally) addToReports(figures *domain.ReportFigures) {
	count := int(t.value)
	switch outcome := domain.ReportStatus(t.outcome); {
	case t.measure == opened:
		figures.Filed += count
		figures.ByCategory[t.category] += count
		figures.Open += t.stillOpen
	case t.measure == median:
		figures.MedianSecondsToDecision = t.seconds()
	case outcome == domain.ReportBlocked:
		figures.Blocked += count
	case outcome == domain.ReportDismissed:
		figures.Dismissed += count
	}
}

func (t tally) addToBlocks(figures *domain.BlockFigures) {
	count := int(t.value)
	if t.measure == closed {
		figures.Lifted += count
		return
	}
	figures.Total += count
	figures.BySource[t.source] += count
	figures.ByGround[t.ground] += count
	if t.automatic == 1 {
		figures.Automatic += count
	} else {
		figures.Manual += count
	}
}

func (t tally) addToAppeals(figures *domain.AppealFigures) {
	count := int(t.value)
	switch outcome := domain.AppealStatus(t.outcome); {
	case t.measure == opened:
		figures.Filed += count
		figures.Open += t.stillOpen
	case t.measure == median:
		figures.MedianSecondsToDecision = t.seconds()
	case outcome == domain.AppealUpheld:
		figures.Upheld += count
	case outcome == domain.AppealRejected:
		figures.Rejected += count
	case outcome == domain.AppealClosed:
		figures.Closed += count
	}
}

func (t tally) seconds() *float64 {
	const microsecondsPerSecond = 1e6
	return new(float64(t.value) / microsecondsPerSecond)
}
