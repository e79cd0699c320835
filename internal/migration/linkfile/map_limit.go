package linkfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
)

// readLimit finds a start date that is yet to come, and a visit limit.
func (in *interpreter) readLimit(e *entry, r record) {
	if in.time(e, r, fieldStartsAt).After(time.Now()) {
		e.restrict(domain.RestrictionStart)
	}
	unlimited := oneOf(strings.ToLower(r.text(fieldMaxClicks)), "unlimited -1")
	if !unlimited && in.count(e, r, fieldMaxClicks) > 0 {
		e.restrict(domain.RestrictionVisitLimit)
	}
}

func (e *entry) restrict(restriction domain.Restriction) {
	if !slices.Contains(e.Restrictions, string(restriction)) {
		e.Restrictions = append(e.Restrictions, string(restriction))
	}
}

// A rowCount counts the rows of one kind, and keeps the line of the first.
type rowCount struct {
	rows, firstLine int
}

func (c rowCount) with(line int) rowCount {
	if c.rows == 0 {
		c.firstLine = line
	}
	c.rows++
	return c
}

// restrictionCounts count the links that have each restriction.
type restrictionCounts map[string]rowCount

func (counts restrictionCounts) add(e entry) {
	if e.Refusal != "" {
		return
	}
	for _, restriction := range e.Restrictions {
		counts[restriction] = counts[restriction].with(e.Line)
	}
}

func (counts restrictionCounts) notes() []string {
	var notes []string
	for _, restriction := range slices.Sorted(maps.Keys(counts)) {
		count := counts[restriction]
		notes = append(notes, fmt.Sprintf(
			"Links with %s arrive disabled, since that cannot be enforced here: %d, the first on line %d.",
			domain.Restriction(restriction).Description(), count.rows, count.firstLine))
	}
	return notes
}
