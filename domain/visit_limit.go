package domain

// VisitsTaken lets some visits through a link's limit. It is appended before they are redirected, to a stream beside
// the link's own, so that visits neither lengthen the link's history nor get in the way of a block.
type VisitsTaken struct {
	Code   Code `json:"code"`
	Visits int  `json:"visits"`
	// Total counts these and all earlier ones, so that only the stream's last event need be read.
	Total int `json:"total"`
}

func (VisitsTaken) Type() EventType { return "VisitsTaken" }

// VisitsUsed counts the visits that the link has let through under any limit, given the last event of those.
func (l Link) VisitsUsed(last VisitsTaken) int { return l.ImportedVisits + last.Total }

// TakeVisits lets through as many of the wanted visits as the limit allows, which may be none.
func (l Link) TakeVisits(last VisitsTaken, wanted int) VisitsTaken {
	visits := min(wanted, max(0, l.MaxVisits-l.VisitsUsed(last)))
	return VisitsTaken{Code: l.Code, Visits: visits, Total: last.Total + visits}
}

// RecordExhaustion notes that the link has no visits left, once.
func (l Link) RecordExhaustion(last VisitsTaken) []Event {
	if l.Purged || l.Exhausted || l.MaxVisits == 0 || l.VisitsUsed(last) < l.MaxVisits {
		return nil
	}
	return []Event{LinkExhausted{MaxVisits: l.MaxVisits}}
}
