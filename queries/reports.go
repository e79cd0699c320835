package queries

import (
	"cmp"
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// maxReports bounds how many of a link's reports with one status are read at once, however many it has.
const maxReports = 100

// reportStatuses has the open ones first.
var reportStatuses = []domain.ReportStatus{domain.ReportOpen, domain.ReportBlocked, domain.ReportDismissed}

// A ReportCase is a link and some of its reports: for each status in turn, the oldest first.
type ReportCase struct {
	Link    domain.Link
	Reports []Report
	Lists   []ReportList
}

// A ReportList describes all of a link's reports with one status, of which a ReportCase holds a page.
type ReportList struct {
	Status         domain.ReportStatus
	Total, OnPage  int
	Oldest, Newest domain.ReportID
	// Next is the cursor of the page after, if there is one.
	Next string
}

// List describes the reports with a status.
func (c ReportCase) List(status domain.ReportStatus) ReportList {
	for _, list := range c.Lists {
		if list.Status == status {
			return list
		}
	}
	return ReportList{Status: status}
}

// A ReportPage asks for one page of a link's reports with a status, which is open by default.
type ReportPage struct {
	Status domain.ReportStatus
	Paging
	// withFindings adds the open findings that belong to other pages.
	withFindings bool
}

func parseReportStatus(status domain.ReportStatus) (domain.ReportStatus, error) {
	status = cmp.Or(status, domain.ReportOpen)
	if !slices.Contains(reportStatuses, status) {
		return "", domain.InvalidValue("status", "must be open, blocked or dismissed")
	}
	return status, nil
}

// firstPages asks for the first page of each status. Each is read apart, so that old reports cannot crowd out the open.
func firstPages(statuses ...domain.ReportStatus) []ReportPage {
	pages := make([]ReportPage, len(statuses))
	for i, status := range statuses {
		pages[i] = ReportPage{Status: status, Paging: Paging{Limit: maxReports}}
	}
	return pages
}

// Reports gives the links that have reports with a status (by default, open), the longest waiting first.
// Nobody but an admin is shown their own links.
func (s *Service) Reports(
	ctx context.Context, caller domain.Caller, status domain.ReportStatus, paging Paging,
) (Page[ReportCase], error) {
	if err := caller.MayReview(); err != nil {
		return Page[ReportCase]{}, err
	}
	status, err := parseReportStatus(status)
	if err != nil {
		return Page[ReportCase]{}, err
	}
	// A page goes on past the links that it hides, since a cursor that ended on one would tell of its report.
	var page Page[ReportCase]
	for cursor := paging.Cursor; ; cursor = page.Next {
		oldest, err := s.config.Dashboard.ReportedLinks(ctx, status, cursor, paging.Limit-len(page.Items))
		if err != nil {
			return page, err
		}
		page.Next = oldest.Next
		page.Stale = page.Stale || oldest.Stale
		for _, report := range oldest.Items {
			found, err := s.reportCase(ctx, caller, report.Code, firstPages(status))
			if err != nil {
				return page, err
			}
			if len(found.Reports) > 0 {
				page.Items = append(page.Items, found)
			}
		}
		if page.Next == "" || len(page.Items) == paging.Limit {
			return page, nil
		}
	}
}

// ReportsOn pages through one link's reports with a status, oldest first.
func (s *Service) ReportsOn(
	ctx context.Context, caller domain.Caller, code domain.Code, wanted ReportPage,
) (Page[Report], error) {
	if err := caller.MayReview(); err != nil {
		return Page[Report]{}, err
	}
	status, err := parseReportStatus(wanted.Status)
	if err != nil {
		return Page[Report]{}, err
	}
	if err := dashboard.CheckCursor(wanted.Cursor); err != nil {
		return Page[Report]{}, err
	}
	current, err := s.config.Dashboard.Await(ctx)
	if err != nil {
		return Page[Report]{}, err
	}
	found, err := s.reportCase(ctx, caller, code, []ReportPage{{Status: status, Paging: wanted.Paging}})
	return Page[Report]{Items: found.Reports, Next: found.List(status).Next, Stale: !current}, err
}

// Report gives one report, from the log. To a reviewer who owns the reported link, it does not exist.
func (s *Service) Report(ctx context.Context, caller domain.Caller, id domain.ReportID) (Report, error) {
	if err := caller.MayReview(); err != nil {
		return Report{}, err
	}
	report, err := eventstore.Load[domain.Report](ctx, s.config.Log, eventstore.ReportStream(id))
	if err != nil || !report.Exists() {
		return Report{}, cmp.Or[error](err, domain.ErrReportNotFound)
	}
	link, err := s.Link(ctx, caller, report.Code)
	if err != nil || !caller.SeesNotes(link) {
		return Report{}, cmp.Or[error](err, domain.ErrReportNotFound)
	}
	return s.newReportReader(caller, link).complete(ctx, report)
}

// reportCase gives a link with those of the pages of its reports that the caller may see.
func (s *Service) reportCase(
	ctx context.Context, caller domain.Caller, code domain.Code, pages []ReportPage,
) (ReportCase, error) {
	link, err := s.Link(ctx, caller, code)
	found := ReportCase{Link: link}
	if err != nil || !caller.SeesNotes(link) {
		return found, err
	}
	reader := s.newReportReader(caller, link)
	for _, page := range pages {
		reports, err := s.config.Dashboard.ReportsOn(ctx, code, page.Status, page.Cursor, page.Limit)
		if err != nil {
			return found, err
		}
		if page.withFindings && reports.Total > len(reports.Items) {
			reports.Items, err = s.addOpenFindings(ctx, code, reports.Items)
			if err != nil {
				return found, err
			}
		}
		found.Lists = append(found.Lists, ReportList{
			Status: page.Status,
			Total:  reports.Total,
			OnPage: len(reports.Items),
			Oldest: reports.Oldest,
			Newest: reports.Newest,
			Next:   reports.Next,
		})
		for _, report := range reports.Items {
			completed, err := reader.complete(ctx, report)
			if err != nil {
				return found, err
			}
			found.Reports = append(found.Reports, completed)
		}
	}
	return found, nil
}

// addOpenFindings keeps a flood of reports from hiding a finding, whose block a dismissal would lift.
func (s *Service) addOpenFindings(
	ctx context.Context, code domain.Code, page []domain.Report,
) ([]domain.Report, error) {
	findings, err := s.config.Dashboard.OpenFindingsOn(ctx, code, maxReports)
	all := slices.Concat(page, findings)
	slices.SortFunc(all, domain.Report.Compare)
	return slices.CompactFunc(all, func(a, b domain.Report) bool { return a.ID == b.ID }), err
}
