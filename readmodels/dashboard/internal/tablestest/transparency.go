package tablestest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

// An item is a report, a finding, a block or an appeal, as the test made it.
type item struct {
	group          string
	opened, closed time.Time
	// outcome is empty while it is open.
	outcome string
	// labels are the figures that its opening adds to, besides the count of its group.
	labels []string
}

// A desk writes random moderation to a log, and keeps its own list of what it wrote.
type desk struct {
	*fixture
	random *rand.Rand
	items  []item
}

const deskHours = 100

func hour(n int) time.Time { return time.Date(2030, 1, 1, n, 0, 0, 0, time.UTC) }

func oneOf[T any](d *desk, choices ...T) T { return choices[d.random.IntN(len(choices))] }

func (d *desk) write(stream eventstore.Stream, revision domain.Revision, at time.Time, event domain.Event) {
	envelope := eventstore.Envelope{ID: uuid.New(), Stream: stream, Revision: revision, Time: at}
	record, err := eventstore.Encode(envelope, event)
	d.check(err)
	_, err = d.log.Append(d.t.Context(), stream, revision-1, record)
	d.check(err)
}

// note lists an item that opens at a time, and closes within a day unless its outcome is empty.
func (d *desk) note(group string, opened time.Time, outcome string, labels ...string) item {
	closed := opened.Add(time.Duration(d.random.IntN(24)) * time.Hour)
	noted := item{group: group, opened: opened, closed: closed, outcome: outcome, labels: labels}
	d.items = append(d.items, noted)
	return noted
}

func (d *desk) report(id domain.ReportID) {
	source := oneOf(d, domain.SourceReport, domain.SourceReport, domain.SourceRule, domain.SourceScanner)
	category := oneOf(d, append(domain.ReportCategories(), "")...)
	group := "findings"
	if source == domain.SourceReport {
		group = "reports"
	}
	outcome := oneOf(d, "", domain.ReportBlocked, domain.ReportDismissed)
	report := d.note(group, hour(d.random.IntN(deskHours)), string(outcome), "byCategory."+string(category.OrOther()))
	stream := eventstore.ReportStream(id)
	d.write(stream, 0, report.opened, domain.ReportFiled{ReportID: id, Code: "any", Source: source, Category: category})
	if outcome != "" {
		d.write(stream, 1, report.closed, domain.ReportDecided{Code: "any", Outcome: outcome})
	}
}

// disputedLink makes a link that is blocked and appealed for. Every link's block has the same ID, as a sweep's has.
func (d *desk) disputedLink(code domain.Code) {
	stream, at := eventstore.LinkStream(code), hour(d.random.IntN(deskHours))
	block := testlog.Blocked()
	block.Source = oneOf(d, domain.SourceReviewer, domain.SourceRule, domain.SourceSweep, domain.SourceImport)
	block.Ground = oneOf(d, domain.GroundLaw, domain.GroundPolicy)
	block.Automatic = block.Source == domain.SourceRule
	appealID := domain.AppealID(code + ".1")
	d.write(stream, 0, at, testlog.Created(code))
	d.write(stream, 1, at, block)
	d.write(stream, 2, at, domain.AppealFiled{AppealID: appealID, BlockIDs: []domain.BlockID{block.BlockID}})

	outcome := oneOf(d, "", domain.AppealUpheld, domain.AppealRejected, domain.AppealClosed)
	appeal := d.note("appeals", at, string(outcome))
	made := item{group: "blocks", opened: at, closed: appeal.closed, labels: []string{
		"bySource." + string(block.Source), "byGround." + string(block.Ground), "manual",
	}}
	if block.Automatic {
		made.labels[2] = "automatic"
	}
	if outcome != "" {
		lift := domain.LinkUnblocked{BlockIDs: []domain.BlockID{"never-made"}}
		if outcome != domain.AppealRejected {
			lift.BlockIDs = append(lift.BlockIDs, block.BlockID)
			made.outcome = "lifted"
		}
		d.write(stream, 3, appeal.closed, domain.AppealDecided{AppealID: appealID, Outcome: outcome})
		d.write(stream, 4, appeal.closed, lift)
	}
	d.items = append(d.items, made)
}

// expected counts the items one by one, and gives the figures that are not zero by their paths in the JSON.
func (d *desk) expected(start, end time.Time) map[string]float64 {
	within := func(t time.Time) bool { return !t.Before(start) && t.Before(end) }
	figures, waits := map[string]float64{}, map[string][]float64{}
	for _, it := range d.items {
		var names []string
		switch {
		case !within(it.opened):
		case it.group == "blocks":
			names = append(slices.Clone(it.labels), "total")
		case it.outcome != "" && within(it.closed):
			names = append(slices.Clone(it.labels), "filed")
		default:
			names = append(slices.Clone(it.labels), "filed", "open")
		}
		if it.outcome != "" && within(it.closed) {
			names = append(names, it.outcome)
			if it.outcome != "lifted" && it.outcome != "closed" {
				waits[it.group] = append(waits[it.group], it.closed.Sub(it.opened).Seconds())
			}
		}
		for _, name := range names {
			figures[it.group+"."+name]++
		}
	}
	for group, seconds := range waits {
		slices.Sort(seconds)
		figures[group+".medianSecondsToDecision"] = (seconds[(len(seconds)-1)/2] + seconds[len(seconds)/2]) / 2
	}
	return figures
}

// flatten adds the numbers in decoded JSON to figures, except for counts of zero.
func flatten(figures map[string]float64, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if seconds, isNumber := inner.(float64); isNumber && name == "medianSecondsToDecision" {
				figures[path+name] = seconds
			} else {
				flatten(figures, path+name+".", inner)
			}
		}
	case float64:
		if value != 0 {
			figures[path[:len(path)-1]] = value
		}
	}
}

func (d *desk) expectRandomPeriods(when string) {
	for range 40 {
		first := d.random.IntN(deskHours+30) - 5
		start, end := hour(first), hour(first+1+d.random.IntN(oneOf(d, 3, deskHours)))
		figures, current, err := dashboard.NewQueries(d.tables, d.log).Transparency(d.t.Context(), start, end)
		d.check(err)
		text, err := json.Marshal(figures)
		d.check(err)
		var decoded any
		d.check(json.Unmarshal(text, &decoded))
		got := map[string]float64{}
		flatten(got, "", decoded)
		if want := d.expected(start, end); !current || fmt.Sprint(got) != fmt.Sprint(want) {
			d.t.Fatalf("%s, from %s to %s:\n got %v\nwant %v", when, start, end, got, want)
		}
	}
}

func transparency(t *testing.T, f *fixture) {
	const size = 80
	d := &desk{fixture: f, random: rand.New(rand.NewPCG(1, 2))} //nolint:gosec // A test must be repeatable.
	for i := range size {
		d.report(domain.ReportID(fmt.Sprint(i)))
		d.disputedLink(domain.Code(fmt.Sprint("link", i)))
	}
	var from eventstore.Bookmark
	for batch := range slices.Chunk(f.log.All(from.Position), 7) {
		f.check(f.tables.Apply(t.Context(), from, batch))
		from = batch[len(batch)-1].Bookmark()
	}
	d.expectRandomPeriods("in small batches")

	for i := range size {
		f.log.Write(domain.Code(fmt.Sprint("link", i)), domain.LinkPurged{})
	}
	f.catchUp()
	d.expectRandomPeriods("after every link is purged")

	draft, err := f.tables.NewDraft(t.Context())
	f.check(err)
	everything := func(context.Context) ([]eventstore.Record, error) { return f.log.All(eventstore.Position{}), nil }
	f.check(draft.Switch(t.Context(), eventstore.Bookmark{}, everything))
	d.expectRandomPeriods("after a rebuild in one batch")
}
