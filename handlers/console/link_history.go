package console

import (
	"context"
	"strconv"

	"linkledger/domain"
)

// historyLength is how many events a link's page shows at once.
const historyLength = 50

// A historyPart is the part of a link's history that one page shows.
type historyPart struct {
	Timeline []event
	// First and Last number the events that are shown, from 1, among all Total of them.
	First, Last, Total int64
	// Earlier is the revision before which there are more events, if there are.
	Earlier string
}

// readHistory gives the latest events that led to a state of a link, or the earlier ones that the request asks for.
func (s *server) readHistory(ctx context.Context, r *request, link domain.Link) (historyPart, error) {
	end := link.Revision + 1
	part := historyPart{Total: int64(end)}
	if before, err := strconv.ParseUint(r.parameter("before"), 10, 31); err == nil {
		end = min(end, domain.Revision(max(1, before)))
	}
	entries, err := s.Queries.HistoryBefore(ctx, r.caller, link.Code, end, historyLength)
	if err != nil || len(entries) == 0 {
		return part, err
	}
	part.Timeline = timeline(entries, r.zone)
	part.First = int64(entries[0].Revision) + 1
	part.Last = int64(end)
	if entries[0].Revision > 0 {
		part.Earlier = strconv.Itoa(int(entries[0].Revision))
	}
	return part, nil
}
