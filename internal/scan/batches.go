package scan

import (
	"linkledger/domain"
	"linkledger/internal/scan/safebrowsing"
)

// A batchRoom counts destinations towards the most that Safe Browsing may be asked about at once. A larger batch could
// cost more than a job's share of the quota ever holds, and would then never be checked.
type batchRoom struct {
	used int
}

// take makes room for all of a link's destinations, and reports whether there was enough.
func (r *batchRoom) take(link domain.Link) bool {
	r.used += len(link.Destinations())
	return r.used <= safebrowsing.MaxDestinations
}

// countFitting gives how many of the first links fit in one batch.
func countFitting(links []domain.Link) int {
	var room batchRoom
	for i, link := range links {
		if !room.take(link) {
			return i
		}
	}
	return len(links)
}

func destinationsOf(links []domain.Link) []domain.Destination {
	var destinations []domain.Destination
	for _, link := range links {
		destinations = append(destinations, link.Destinations()...)
	}
	return destinations
}
