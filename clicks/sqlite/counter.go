package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"strconv"

	"linkledger/clicks"
)

const (
	quarterSeconds = 15 * 60
	hourSeconds    = 60 * 60
	// maxVersions is how many versions are counted before they are passed on.
	maxVersions = 5000
)

// A counter adds up the clicks, totals and summaries of one scope.
type counter struct {
	scope clicks.Scope
	// The timelines are by the start of the quarter, day or hour, in Unix seconds.
	quarters, days, hours timeline
	rankings              rankings
	refused               map[string]int64
	visitors              int64
	seen                  *visitorSet
	versions              map[clicks.Version]int64
	passVersions          func([]clicks.VersionCount) error
}

type timeline map[int64]sum

// A sum is the figures of a clicks.Count.
type sum struct{ people, bots, identified int64 }

func (t timeline) add(start int64, added sum) {
	found := t[start]
	t[start] = sum{found.people + added.people, found.bots + added.bots, found.identified + added.identified}
}

func (t timeline) addCount(count clicks.Count) {
	start, _ := strconv.ParseInt(count.Key, 10, 64)
	t.add(start, sum{count.Clicks, count.Bots, count.Identified})
}

func (t timeline) counts(dimension clicks.Dimension) (counts []clicks.Count) {
	for start, found := range t {
		counts = append(counts, clicks.Count{
			Dimension: dimension, Key: strconv.FormatInt(start, 10),
			Clicks: found.people, Bots: found.bots, Identified: found.identified,
		})
	}
	return counts
}

func newCounter(tx *sql.Tx, scope clicks.Scope, passVersions func([]clicks.VersionCount) error) *counter {
	return &counter{
		scope:        scope,
		quarters:     timeline{},
		days:         timeline{},
		hours:        timeline{},
		rankings:     newRankings(tx, scope.Lists()),
		refused:      map[string]int64{},
		seen:         newVisitorSet(tx),
		versions:     map[clicks.Version]int64{},
		passVersions: passVersions,
	}
}

// addClick takes the clicks of blocks, in order of link and day.
func (c *counter) addClick(ctx context.Context, click *clicks.Click) error {
	kind := click.TotalKey()
	if !c.scope.Holds(click.Time) || !c.scope.Matches(&kind) {
		return nil
	}
	isFirst, err := c.seen.add(ctx, click)
	if err != nil {
		return err
	}
	if isFirst {
		c.visitors++
	}
	var identified int64
	if click.Visitor != 0 {
		identified = 1
	}
	return c.add(ctx, &kind, c.quarters, click.Time.Unix()/quarterSeconds*quarterSeconds, 1, identified)
}

func (c *counter) addTotal(ctx context.Context, total clicks.Total) error {
	if !c.scope.Matches(&total.TotalKey) {
		return nil
	}
	c.visitors += total.Visitors
	if c.scope.Hourly && total.IsPeoples() {
		for hour, count := range total.Hours {
			if count > 0 {
				c.hours.add(total.Day.Unix()+int64(hour)*hourSeconds, sum{people: count})
			}
		}
	}
	return c.add(ctx, &total.TotalKey, c.days, total.Day.Unix(), total.Count, total.Identified)
}

// add counts some clicks of one kind, at a place in a timeline.
func (c *counter) add(
	ctx context.Context, kind *clicks.TotalKey, times timeline, start, count, identified int64,
) error {
	switch {
	case kind.Refused != "" && kind.Bot:
		return nil
	case kind.Refused != "":
		c.refused[string(kind.Refused)] += count
		return nil
	case kind.Bot:
		times.add(start, sum{bots: count})
		return nil
	}
	times.add(start, sum{people: count, identified: identified})
	if err := c.addVersion(clicks.Version{Code: kind.Code, Revision: kind.Revision}, count); err != nil {
		return err
	}
	return c.rankings.add(ctx, kind, count)
}

func (c *counter) addVersion(version clicks.Version, count int64) error {
	c.versions[version] += count
	if len(c.versions) < maxVersions {
		return nil
	}
	return c.flushVersions()
}

func (c *counter) flushVersions() error {
	if len(c.versions) == 0 {
		return nil
	}
	counts := make([]clicks.VersionCount, 0, len(c.versions))
	for version, count := range c.versions {
		counts = append(counts, clicks.VersionCount{Version: version, Clicks: count})
	}
	clear(c.versions)
	return c.passVersions(counts)
}

// addSummary takes what another counter gave for one day of the same link.
func (c *counter) addSummary(ctx context.Context, day clicks.Summary) error {
	for _, version := range day.Versions {
		if err := c.addVersion(version.Version, version.Clicks); err != nil {
			return err
		}
	}
	for _, count := range day.Counts {
		switch count.Dimension {
		case clicks.Quarter:
			c.quarters.addCount(count)
		case clicks.Day:
			c.days.addCount(count)
		case clicks.Hour:
			c.hours.addCount(count)
		case clicks.Refused:
			c.refused[count.Key] += count.Clicks
		case clicks.Visitors:
			c.visitors += count.Clicks
		default:
			if err := c.rankings.addCount(ctx, count); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish passes on the last versions, and gives the other counts.
func (c *counter) finish(ctx context.Context) ([]clicks.Count, error) {
	if err := c.flushVersions(); err != nil {
		return nil, err
	}
	counts, err := c.rankings.top(ctx)
	counts = append(counts, clicks.Count{Dimension: clicks.Visitors, Clicks: c.visitors})
	for status, count := range c.refused {
		counts = append(counts, clicks.Count{Dimension: clicks.Refused, Key: status, Clicks: count})
	}
	return slices.Concat(counts, c.quarters.counts(clicks.Quarter), c.days.counts(clicks.Day),
		c.hours.counts(clicks.Hour)), err
}
