package review

import (
	"context"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// maxOtherBlocks bounds how many of an owner's other blocked links a case shows.
const maxOtherBlocks = 10

// A Case is all that there is to know before deciding on a link.
type Case struct {
	ReportCase
	// History is the link's latest events, oldest first.
	History []audit.Entry
	// OtherBlocked is the owner's newest other blocked links. MoreBlocked says that there are more.
	OtherBlocked []domain.Link
	MoreBlocked  bool
	Stale        bool
}

// Case gives a link's case: its open reports, and then those that have been decided.
func (d Desk) Case(ctx context.Context, caller domain.Caller, code domain.Code) (Case, error) {
	if err := caller.MayReview(); err != nil {
		return Case{}, err
	}
	link, err := d.Audit.Link(ctx, caller, code)
	if err != nil {
		return Case{}, err
	}
	blocked, err := d.Dashboard.Links(
		ctx,
		caller,
		dashboard.Filter{Owner: link.Owner, Status: domain.StatusBlocked},
		"",
		maxOtherBlocks+1,
		time.Now(),
	)
	if err != nil {
		return Case{}, err
	}
	others := slices.DeleteFunc(blocked.Items, func(other domain.Link) bool { return other.Code == code })
	found := Case{
		ReportCase:   ReportCase{Link: link},
		Stale:        blocked.Stale,
		OtherBlocked: others[:min(len(others), maxOtherBlocks)],
		MoreBlocked:  len(others) > maxOtherBlocks || blocked.Next != "",
	}
	// Each status is read apart, so that old reports cannot crowd the open ones out.
	for _, status := range []domain.ReportStatus{domain.ReportOpen, domain.ReportBlocked, domain.ReportDismissed} {
		reports, err := d.reportsOn(ctx, caller, link, status)
		if err != nil {
			return Case{}, err
		}
		found.Reports = append(found.Reports, reports...)
	}
	found.History, _, err = d.Audit.History(ctx, caller, code, max(0, link.Revision+1-maxHistory), maxHistory)
	return found, err
}
