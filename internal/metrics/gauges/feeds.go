package gauges

import (
	"context"
	"fmt"
	"time"

	"linkledger/internal/scan/feed"
	"linkledger/queries"
)

// Feeds gives a gauge for each threat feed.
func Feeds(feeds *feed.Feeds) []queries.Gauge {
	var gauges []queries.Gauge
	for i, status := range feeds.Statuses() {
		gauges = append(gauges, queries.Gauge{
			Name:    status.Name,
			Purpose: "A threat feed, as this process has it",
			Read:    func(context.Context) (queries.Reading, error) { return feedReading(feeds.Statuses()[i]), nil },
		})
	}
	return gauges
}

func feedReading(status feed.Status) queries.Reading {
	if !status.Loaded() && status.LoadError == nil {
		const text = "it has never loaded, so new destinations are refused. A fetch is under way, or is due soon"
		return queries.Reading{Halted: text}
	}
	if !status.Loaded() {
		const text = "it has never loaded, so new destinations are refused. The latest try: %v"
		return queries.Reading{Halted: fmt.Sprintf(text, status.LoadError)}
	}
	loadedAt := status.LoadedAt.UTC().Format(time.RFC3339)
	reading := queries.Reading{Note: fmt.Sprintf("Entries in force: %d, loaded at %s.", status.Entries, loadedAt)}
	if status.LoadError != nil {
		reading.Behind = true
		reading.Warning = fmt.Sprintf("Its last good copy is in force. The latest try: %v.", status.LoadError)
	} else if status.SaveError != nil {
		reading.Warning = "It cannot be saved for the next start. The server's log has the cause."
	}
	return reading
}
