package gauges

import (
	"context"
	"strings"

	"linkledger/internal/jobs/erasing"
	"linkledger/queries"
)

// Erasures says which stores may still hold something that was erased.
func Erasures(marks erasing.Marks) queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		steps, events, err := marks.Waiting(ctx)
		reading := queries.Reading{Waiting: events, Behind: events > 0}
		if events > 0 {
			reading.Note = "Waiting for: " + strings.Join(steps, ", ") + "."
		}
		return reading, err
	}
	const purpose = "Destroying what was erased, in every store"
	return queries.Gauge{Name: "erasures", Purpose: purpose, Unit: "event", Read: read}
}
