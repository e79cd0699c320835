package linkfile

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"linkledger/domain"
)

var (
	errNotTargets = errors.New("is not a list of targets")
	errNotFlag    = errors.New("is neither true nor false")
)

// readLimits reads the start and the visit limit. Those of our own export are kept, and any other closes the link.
// So does a limit that comes without the visits already taken, since it would let too many through.
func (m *mapper) readLimits(row *mappedRow, r record) {
	isOurs := r.columns.dialect.isOurs()
	if start := m.time(row, r, fieldStartsAt); isOurs {
		row.StartsAt = start
	} else if start.After(time.Now()) {
		row.restrict(domain.RestrictionStart)
	}
	if oneOf(strings.ToLower(r.text(fieldMaxClicks)), "unlimited -1") {
		return
	}
	switch limit := m.count(row, r, fieldMaxClicks); {
	case limit == 0:
	case isOurs && !isBlank(r.text(fieldVisitsTaken)):
		row.MaxVisits = new(int(limit))
		row.VisitsTaken = int(m.count(row, r, fieldVisitsTaken))
	default:
		row.restrict(domain.RestrictionVisitLimit)
	}
}

// readRouting reads the fallback, the targets and the forwarding of queries, as our own export writes them.
func (row *mappedRow) readRouting(r record) {
	row.FallbackURL = r.value(fieldFallbackURL)
	if text := r.text(fieldTargets); !isBlank(text) && text != "[]" {
		targets := json.NewDecoder(strings.NewReader(text))
		// A condition that was dropped would send more visitors to its target.
		targets.DisallowUnknownFields()
		if !json.Valid([]byte(text)) || targets.Decode(&row.Targets) != nil {
			row.refuseIfBad(r, fieldTargets, errNotTargets)
		}
	}
	var understood bool
	if row.ForwardQuery, understood = parseFlag(r.text(fieldForwardQuery)); !understood {
		row.refuseIfBad(r, fieldForwardQuery, errNotFlag)
	}
}

// applyOurStatus applies the statuses that follow from a start or a limit. If that is missing from the row, the link
// is closed in another way.
func (row *mappedRow) applyOurStatus(status domain.Status) (understood bool) {
	switch {
	case status == domain.StatusScheduled && row.StartsAt.IsZero():
		row.restrict(domain.RestrictionStart)
	case status == domain.StatusExhausted && row.MaxVisits == nil:
		row.restrict(domain.RestrictionVisitLimit)
	case status == domain.StatusExhausted:
		row.VisitsTaken = max(row.VisitsTaken, *row.MaxVisits)
	}
	return status == domain.StatusScheduled || status == domain.StatusExhausted
}
