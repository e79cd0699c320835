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
		m.gauge("feed_loaded_timestamp_seconds", "When a feed last loaded, or 0 if it never has.", labels,
			func() float64 { return loadedAt(feeds.Statuses()[i]) })
		m.flag("feed_failing", "1 if a feed's latest load, or the saving of it, failed.", labels, func() bool {
			current := feeds.Statuses()[i]
			return current.LoadError != nil || current.SaveError != nil
		})
	}
}

func loadedAt(status feed.Status) float64 {
	if !status.Loaded() {
		return 0
	}
	return float64(status.LoadedAt.Unix())
}
