package console

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/handlers/internal/clickcsv"
	"linkledger/queries"
	"linkledger/wire"
)

// downloadTimeout is for single clicks, and is within the time that the server gives any answer.
const downloadTimeout = 45 * time.Second

// downloadStats gives every figure of the page of statistics, a row for each.
func (s *server) downloadStats(ctx context.Context, r *request) (reply, error) {
	asked, err := s.readStatsRequest(ctx, r)
	if err != nil {
		return nil, err
	}
	stats, err := s.count(ctx, r, asked, asked.Range)
	if err != nil {
		return nil, err
	}
	rows := [][]string{{"from", "to", "figure", "key", "value"}}
	rows = append(rows, totalRows(stats, asked.Range)...)
	rows = append(rows, listRows(stats, asked.Range)...)
	if asked.Range.Days() > 0 {
		earlier := asked.Range.before(time.Now().In(r.zone))
		before, err := s.count(ctx, r, asked, earlier)
		if err != nil {
			return nil, err
		}
		rows = append(rows, totalRows(before, earlier)...)
	}
	if stats.ImportedClicks > 0 {
		rows = append(rows, []string{"", "", "importedClicks", "", strconv.FormatInt(stats.ImportedClicks, 10)})
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // A bytes.Buffer cannot fail.
	return file{name: "statistics.csv", contentType: wire.CSVType, body: text.Bytes()}, nil
}

func figureRow(days dateRange, figure, key string, value int64) []string {
	return []string{days.From(), days.To(), figure, wire.EscapeFormula(key), strconv.FormatInt(value, 10)}
}

// totalRows puts the page's warnings beside the figures, since a file keeps no others.
func totalRows(stats queries.Stats, days dateRange) [][]string {
	const mayBeLow = "may be low"
	var clicksNote, visitorsNote string
	if stats.Stale {
		clicksNote = mayBeLow
	}
	if stats.Stale || stats.VisitorsMayBeLow {
		visitorsNote = mayBeLow
	}
	rows := [][]string{
		{days.From(), days.To(), "timeZone", stats.Zone.String(), ""},
		figureRow(days, "clicks", clicksNote, stats.Clicks),
		figureRow(days, "visitors", visitorsNote, stats.Visitors),
		figureRow(days, "botClicks", clicksNote, stats.BotClicks),
	}
	for _, day := range stats.CutDays {
		rows = append(rows, []string{days.From(), days.To(), "cutDay", day, ""})
	}
	return rows
}

func listRows(stats queries.Stats, days dateRange) (rows [][]string) {
	add := func(figure string, shares []clicks.Share) {
		for _, share := range shares {
			rows = append(rows, figureRow(days, figure, share.Key, share.Clicks))
		}
	}
	for _, day := range stats.ByDay {
		figure := "day"
		if stats.Zone.String() != "UTC" && slices.Contains(stats.UTCDays, day.Key) {
			figure = "utcDay"
		}
		rows = append(rows, figureRow(days, figure, day.Key, day.Clicks))
	}
	add("hour", stats.ByHour)
	for _, list := range statsLists {
		add(list.name, stats.By[list.dimension])
	}
	return rows
}

// downloadClicks gives the single clicks behind the page of statistics.
func (s *server) downloadClicks(ctx context.Context, r *request) (reply, error) {
	asked, err := s.readStatsRequest(ctx, r)
	if err != nil {
		return nil, err
	}
	var found queries.SingleClicks
	if input := asked.input(asked.Range, r.zone); asked.Code != "" {
		found, err = s.Queries.LinkClicks(ctx, r.caller, asked.Code, input)
	} else {
		found, err = s.Queries.AccountClicks(ctx, r.caller, asked.query.Get("owner"), input)
	}
	if err != nil {
		return nil, err
	}
	// A file keeps no warning, so its name says what it lacks.
	name := "clicks"
	if found.Since.Unix() > 0 && !asked.Range.first.After(found.Since) {
		name += "-since-" + found.Since.Format(time.DateOnly)
	}
	if asked.Range.last.Before(found.Since) {
		return nil, domain.InvalidValue("to", "is before "+found.Since.Format(time.DateOnly)+
			", and only daily totals remain of earlier clicks")
	}
	if found.Stale {
		name += "-incomplete"
	}
	stream := func(w io.Writer) error { return clickcsv.Write(ctx, w, found) }
	return file{name: name + ".csv", contentType: wire.CSVType, stream: stream}, nil
}
