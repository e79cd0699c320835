package wire

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"time"

	"linkledger/domain"
)

// Transparency is the answer to GET /transparency.
type Transparency struct {
	// From is included and To is not. Each is null if the period is open at that end.
	From *time.Time `json:"from"`
	To   *time.Time `json:"to"`
	domain.Transparency
}

// NewTransparency shows the figures of a period. A zero time is an open end.
func NewTransparency(figures domain.Transparency, from, to time.Time) Transparency {
	return Transparency{From: orNull(from), To: orNull(to), Transparency: figures}
}

// A Figure is one number of a Transparency. Its name is its path in the JSON, and its value is empty for null.
type Figure struct {
	Name, Value string
}

// Figures lists every figure, always in the same order.
func (t Transparency) Figures() []Figure {
	blocks, appeals := t.Blocks, t.Appeals
	return slices.Concat(
		reportFigures("reports", t.Reports),
		reportFigures("findings", t.Findings),
		[]Figure{
			countFigure("blocks.total", blocks.Total),
			countFigure("blocks.automatic", blocks.Automatic),
			countFigure("blocks.manual", blocks.Manual),
		},
		countFigures("blocks.bySource", blocks.BySource),
		countFigures("blocks.byGround", blocks.ByGround),
		[]Figure{
			countFigure("blocks.lifted", blocks.Lifted),
			countFigure("appeals.filed", appeals.Filed),
			countFigure("appeals.upheld", appeals.Upheld),
			countFigure("appeals.rejected", appeals.Rejected),
			countFigure("appeals.closed", appeals.Closed),
			countFigure("appeals.open", appeals.Open),
			medianFigure("appeals", appeals.MedianSecondsToDecision),
		},
	)
}

func reportFigures(group string, reports domain.ReportFigures) []Figure {
	return slices.Concat(
		[]Figure{
			countFigure(group+".filed", reports.Filed),
			countFigure(group+".blocked", reports.Blocked),
			countFigure(group+".dismissed", reports.Dismissed),
			countFigure(group+".open", reports.Open),
		},
		countFigures(group+".byCategory", reports.ByCategory),
		[]Figure{medianFigure(group, reports.MedianSecondsToDecision)},
	)
}

func countFigure(name string, count int) Figure {
	return Figure{Name: name, Value: strconv.Itoa(count)}
}

func countFigures[K ~string](name string, counts map[K]int) []Figure {
	return Map(slices.Sorted(maps.Keys(counts)), func(key K) Figure {
		return countFigure(name+"."+string(key), counts[key])
	})
}

func medianFigure(group string, seconds *float64) Figure {
	figure := Figure{Name: group + ".medianSecondsToDecision"}
	if seconds != nil {
		figure.Value = strconv.FormatFloat(*seconds, 'f', -1, 64)
	}
	return figure
}

// CSV gives a row for each figure. Every row has the period, so the files of several periods can be joined.
// No cell holds text that a person wrote, or begins with a sign, so a spreadsheet takes none for a formula.
func (t Transparency) CSV() []byte {
	rows := [][]string{{"from", "to", "figure", "value"}}
	for _, figure := range t.Figures() {
		rows = append(rows, []string{boundText(t.From), boundText(t.To), figure.Name, figure.Value})
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // A bytes.Buffer cannot fail.
	return text.Bytes()
}

func boundText(bound *time.Time) string {
	if bound == nil {
		return ""
	}
	return bound.Format(time.RFC3339Nano)
}
