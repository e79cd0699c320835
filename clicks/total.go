package clicks

import (
	"time"

	"linkledger/domain"
)

// A Total is the clicks of one kind that a link had on one UTC day before the boundary.
type Total struct {
	TotalKey
	Tally
}

// A TotalKey is what the clicks of a Total have in common.
type TotalKey struct {
	Code     domain.Code     `json:"code"`
	Day      time.Time       `json:"day"`
	Owner    domain.OwnerID  `json:"owner"`
	Revision domain.Revision `json:"revision"`
	Audience
	Outcome
}

// IsPeoples reports whether its clicks are neither bots' nor refused.
func (k *TotalKey) IsPeoples() bool { return isPersonsClick(k.Bot, k.Refused) }

// TotalKey names the Total that the click counts towards.
func (c *Click) TotalKey() TotalKey {
	return TotalKey{
		Code: c.Code, Day: c.Time.UTC().Truncate(oneDay), Owner: c.Owner, Revision: c.Revision,
		Audience: c.Audience, Outcome: c.Outcome,
	}
}

// A Tally is the figures of a Total. One from a release that kept neither hours nor visitors has only its Count.
type Tally struct {
	Count int64 `json:"count"`
	// Hours divides the clicks by their UTC hour.
	Hours [24]int64 `json:"hours,omitzero"`
	// Identified counts the clicks that had a VisitorID.
	Identified int64 `json:"identified,omitzero"`
	// Visitors counts those that were their visitor's first of the day, so that a link's totals add up to its visitors.
	Visitors int64 `json:"visitors,omitzero"`
}

// With gives the tally with one more click. isFirst says whether no earlier click had its VisitorID.
func (t Tally) With(c *Click, isFirst bool) Tally {
	t.Count++
	t.Hours[c.Time.UTC().Hour()]++
	if c.Visitor != 0 {
		t.Identified++
	}
	if c.Visitor != 0 && isFirst {
		t.Visitors++
	}
	return t
}

// Plus adds up the tallies of different clicks.
func (t Tally) Plus(other Tally) Tally {
	t.Count += other.Count
	t.Identified += other.Identified
	t.Visitors += other.Visitors
	for hour, count := range other.Hours {
		t.Hours[hour] += count
	}
	return t
}
