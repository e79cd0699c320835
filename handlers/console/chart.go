package console

import (
	"fmt"
	"time"

	"linkledger/clicks"
	"linkledger/queries"
)

const (
	minChartDays = 7
	maxChartDays = 92
)

// A chart is clicks by hour, by day or, over a long time, by month. Its lengths are percentages, so it fits any width
// with no script.
type chart struct {
	Unit string
	Bars []bar
	// Top is the round number at the top of the scale.
	Top int64
	// First and Last are the labels of the bars at each end.
	First, Last string
}

// Half labels the middle of the scale.
func (c chart) Half() int64 { return c.Top / 2 }

// Middle gives the label of the middle bar.
func (c chart) Middle() string { return c.Bars[len(c.Bars)/2].Label }

type bar struct {
	Label               string
	Clicks              int64
	X, Y, Width, Height string
	// From and To are its first and last date. They are empty for an hour.
	From, To string
}

// dateOf gives a time's date as a UTC midnight, where no day is 23 or 25 hours long.
func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// newChart has a bar for all of the range, and for any other time that has clicks.
func newChart(stats queries.Stats, days dateRange) chart {
	if stats.Clicks == 0 {
		return chart{}
	}
	if stats.Hourly && len(stats.DaysWithoutHours) == 0 {
		return scaled(chart{Unit: "hour", Bars: hourBars(stats.ByHour, days, stats.Zone)})
	}
	first, last := days.first, days.last
	if first.IsZero() {
		first = last.AddDate(0, 0, 1-minChartDays)
	}
	counts := map[time.Time]int64{}
	for _, day := range stats.ByDay {
		date, _ := time.Parse(time.DateOnly, day.Key)
		counts[date] = day.Clicks
		if date.Before(first) {
			first = date
		} else if date.After(last) {
			last = date
		}
	}
	made := chart{Unit: "day"}
	layout := "2 Jan"
	if last.After(first.AddDate(0, 0, maxChartDays)) {
		made.Unit, layout = "month", "Jan 2006"
	}
	for date := first; !date.After(last); date = date.AddDate(0, 0, 1) {
		label := date.Format(layout)
		if len(made.Bars) == 0 || made.Bars[len(made.Bars)-1].Label != label {
			made.Bars = append(made.Bars, bar{Label: label, From: date.Format(time.DateOnly)})
		}
		current := &made.Bars[len(made.Bars)-1]
		current.Clicks += counts[date]
		current.To = date.Format(time.DateOnly)
	}
	return scaled(made)
}

// hourBars needs some hours. Those of daily totals fill a UTC day, so they may reach past the range.
func hourBars(byHour []clicks.Share, days dateRange, zone *time.Location) []bar {
	startOf := func(hour clicks.Share) time.Time {
		start, _ := time.Parse(time.RFC3339, hour.Key)
		return start
	}
	at := time.Date(days.first.Year(), days.first.Month(), days.first.Day(), 0, 0, 0, 0, zone)
	for startOf(byHour[0]).Before(at) {
		at = at.Add(-time.Hour)
	}
	end := time.Date(days.last.Year(), days.last.Month(), days.last.Day()+1, 0, 0, 0, 0, zone)
	var bars []bar
	for ; at.Before(end) || len(byHour) > 0; at = at.Add(time.Hour) {
		made := bar{Label: at.Format("2 Jan 15:04")}
		for len(byHour) > 0 && startOf(byHour[0]).Before(at.Add(time.Hour)) {
			made.Clicks += byHour[0].Clicks
			byHour = byHour[1:]
		}
		bars = append(bars, made)
	}
	return bars
}

// scaled gives a chart its scale, and each bar its place.
func scaled(made chart) chart {
	var largest int64
	for _, b := range made.Bars {
		largest = max(largest, b.Clicks)
	}
	made.Top = roundUp(largest)
	// Each bar takes eight tenths of its slot.
	tenths := 10 * int64(len(made.Bars))
	for i := range made.Bars {
		b := &made.Bars[i]
		b.X, b.Width = percent(10*int64(i)+1, tenths), percent(8, tenths)
		b.Y, b.Height = percent(made.Top-b.Clicks, made.Top), percent(b.Clicks, made.Top)
	}
	made.First, made.Last = made.Bars[0].Label, made.Bars[len(made.Bars)-1].Label
	return made
}

// roundUp gives a round, even number that is no less than n.
func roundUp(n int64) int64 {
	for scale := int64(2); ; scale *= 10 {
		for _, step := range []int64{1, 2, 3, 4, 5, 6, 8} {
			if step*scale >= n {
				return step * scale
			}
		}
	}
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.3f%%", 100*float64(part)/float64(whole))
}
