package app

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"linkledger/internal/scan/feed"
	"linkledger/queries"
)

// addFeeds loads the threat feeds. One that is down must not keep the process from serving visits and takedowns.
func (p *process) addFeeds(ctx context.Context) {
	feeds := feed.New(p.settings.Feeds, filepath.Join(p.settings.DataDir, "feeds"), p.logger)
	loading, cancel := context.WithTimeout(ctx, 5*probeTimeout)
	defer cancel()
	err := feeds.Load(loading)
	if feeds.CheckLoaded() != nil {
		p.logger.ErrorContext(ctx, "a feed has never loaded; new destinations are refused until it does", "error", err)
	} else if err != nil {
		p.logger.WarnContext(ctx, "a feed failed to load; its saved copy is in force", "error", err)
	}
	p.screen.Feeds = feeds
	p.metrics.WatchFeeds(feeds)
	p.jobs = append(p.jobs, func(ctx context.Context) { feeds.Run(ctx, time.Duration(p.settings.FeedInterval)) })
}

func (p *process) feedGauges() []queries.Gauge {
	var gauges []queries.Gauge
	for i, status := range p.screen.Feeds.Statuses() {
		gauges = append(gauges, queries.Gauge{
			Name: status.Name, Purpose: "A threat feed, as this process has it",
			Read: func(context.Context) (queries.Reading, error) {
				return feedReading(p.screen.Feeds.Statuses()[i]), nil
			},
		})
	}
	return gauges
}

func feedReading(status feed.Status) queries.Reading {
	if !status.Loaded() {
		return queries.Reading{
			Halted: fmt.Sprintf(
				"it has never loaded, so new destinations are refused. The latest try: %v", status.LoadError,
			),
		}
	}
	reading := queries.Reading{
		Note: fmt.Sprintf(
			"Entries in force: %d, loaded at %s.", status.Entries, status.LoadedAt.UTC().Format(time.RFC3339),
		),
	}
	if status.LoadError != nil {
		reading.Behind = true
		reading.Warning = fmt.Sprintf("Its last good copy is in force. The latest try: %v.", status.LoadError)
	} else if status.SaveError != nil {
		reading.Warning = "It cannot be saved for the next start. The server's log has the cause."
	}
	return reading
}
