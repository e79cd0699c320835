package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"linkledger/internal/scan/feed"
)

// WatchFeeds reports how fresh each threat feed is in this process.
func (m *Metrics) WatchFeeds(feeds *feed.Feeds) {
	for i, status := range feeds.Statuses() {
		labels := prometheus.Labels{"feed": status.Name}
		m.gauge("feed_entries", "Entries of a feed that are in force.", labels, func() float64 {
			return float64(feeds.Statuses()[i].Entries)
		})
		m.gauge(
			"feed_loaded_timestamp_seconds",
			"When a feed last loaded, or 0 if it never has.",
			labels,
			func() float64 {
				current := feeds.Statuses()[i]
				if !current.Loaded() {
					return 0
				}
				return float64(current.LoadedAt.Unix())
			},
		)
		m.gauge("feed_failing", "1 if a feed's latest load, or the saving of it, failed.", labels, func() float64 {
			current := feeds.Statuses()[i]
			if current.LoadError != nil || current.SaveError != nil {
				return 1
			}
			return 0
		})
	}
}
