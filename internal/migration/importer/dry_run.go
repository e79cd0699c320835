package importer

import (
	"strings"

	"linkledger/domain"
)

// A dryRun remembers what the earlier rows would have changed, since the server judges each row of a dry run as if it
// were the first.
type dryRun struct {
	allowance domain.Allowance
	// refused counts, by place, the rows that the server would have refused.
	refused map[place]int
}

// A place is where a row's link would be.
type place struct{ shortDomain, path string }

// correct changes a batch's results to what they would be after the rows before them.
func (d *dryRun) correct(batch []*item) {
	purged := 0
	for _, i := range batch {
		d.correctItem(i)
		if i.result.Outcome == WouldCreate && i.Purged {
			purged++
		}
	}
	// A purged link counts against the quota only until its request is over.
	d.allowance.Links.Used -= purged
	d.allowance.Aliases.Used -= purged
}

func (d *dryRun) correctItem(i *item) {
	hasCode := i.Code != ""
	switch {
	case i.result.Outcome != Created:
	// An earlier row with this code would have been let in.
	case hasCode && i.Earlier > d.refused[place{i.ShortDomain, i.Code}]:
		i.result.Outcome = Existing
	default:
		i.result.Outcome = WouldCreate
		if err := d.allowance.Take(hasCode); err != nil {
			i.result = i.refused(err.Error())
		}
	}
	if i.result.Outcome == Refused && hasCode && i.Refusal == "" {
		// Each may be a slice of its whole line.
		d.refused[place{strings.Clone(i.ShortDomain), strings.Clone(i.Code)}]++
	}
}
