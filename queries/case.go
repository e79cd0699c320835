package queries

import (
	"context"
	"slices"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// These bound one case, however much has happened to its link and its owner.
const (
	maxHistory      = 1000
	maxOtherBlocked = 10
)

// A Case is all that there is to know before deciding on a link.
type Case struct {
	ReportCase
	// History is the link's latest events and the blocks at issue, oldest first.
	History []audit.Entry
	// OtherBlocked is the owner's newest other blocked links. MoreBlocked says that there are more.
	OtherBlocked []domain.Link
	MoreBlocked  bool
	Stale        bool
}

// OpenReports gives the reports that are still to be decided, oldest first.
func (c Case) OpenReports() []Report {
	return slices.DeleteFunc(slices.Clone(c.Reports), func(r Report) bool { return r.Status != domain.ReportOpen })
}

// DismissalRestores reports whether the link is blocked by nothing but the automatic blocks of its open reports,
// which dismissing them would lift.
func (c Case) DismissalRestores() bool {
	var lifted []domain.BlockID
	for _, report := range c.OpenReports() {
		lifted = append(lifted, report.AutoBlock)
	}
	return c.Link.FreedByLifting(lifted)
}

// Case gives a link's case: its open reports, and then those that have been decided. It has the first page of each
// status, unless later names another page of one.
func (s *Service) Case(ctx context.Context, caller domain.Caller, code domain.Code, later ReportPage) (Case, error) {
	if err := caller.MayReview(); err != nil {
		return Case{}, err
	}
	link, err := s.Link(ctx, caller, code)
	if err != nil {
		return Case{}, err
	}
	// This waits for the dashboard to catch up, so it comes before the reports are read.
	filter := dashboard.Filter{Owner: link.Owner, Status: domain.StatusBlocked}
	blocked, err := s.listLinks(ctx, filter, Paging{Limit: maxOtherBlocked + 1})
	if err != nil {
		return Case{}, err
	}
	others := slices.DeleteFunc(blocked.Items, func(other domain.Link) bool { return other.Code == code })
	pages := firstPages(reportStatuses...)
	pages[slices.Index(reportStatuses, domain.ReportOpen)].withFindings = true
	if i := slices.Index(reportStatuses, later.Status); i >= 0 {
		pages[i].Cursor = later.Cursor
	}
	reported, err := s.reportCase(ctx, caller, code, pages)
	if err != nil {
		return Case{}, err
	}
	history, err := s.caseHistory(ctx, caller, reported.Link, maxHistoryBytes)
	return Case{
		ReportCase:   reported,
		History:      history,
		OtherBlocked: others[:min(len(others), maxOtherBlocked)],
		MoreBlocked:  len(others) > maxOtherBlocked || blocked.Next != "",
		Stale:        blocked.Stale,
	}, err
}
