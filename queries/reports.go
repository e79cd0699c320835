package queries

import (
	"cmp"
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxReports bounds how many of a link's reports are read at once, however many it has.
const maxReports = 100

// reportStatuses has the open ones first.
var reportStatuses = []domain.ReportStatus{domain.ReportOpen, domain.ReportBlocked, domain.ReportDismissed}

// Contacts gives a reporter's contact, which is empty if there is none.
type Contacts interface {
	Contact(ctx context.Context, id domain.ReportID) (domain.Contact, error)
}

// A Report is one with its reporter's contact, if the caller may see that.
type Report struct {
	domain.Report
	Contact domain.Contact
}

// A ReportCase is a link and its reports, oldest first.
type ReportCase struct {
	Link    domain.Link
	Reports []Report
}

// Reports gives the links that have reports with a status (by default, open), the longest waiting first.
// Nobody but an admin is shown their own links.
func (s *Service) Reports(
	ctx context.Context, caller domain.Caller, status domain.ReportStatus, paging Paging,
) (Page[ReportCase], error) {
	if err := caller.MayReview(); err != nil {
		return Page[ReportCase]{}, err
	}
	status = cmp.Or(status, domain.ReportOpen)
	if !slices.Contains(reportStatuses, status) {
		return Page[ReportCase]{}, domain.InvalidValue("status", "must be open, blocked or dismissed")
	}
	oldest, err := s.config.Dashboard.ReportedLinks(ctx, status, paging.Cursor, paging.Limit)
	page := Page[ReportCase]{Next: oldest.Next, Stale: oldest.Stale}
	for _, report := range oldest.Items {
		found, err := s.reportCase(ctx, caller, report.Code, status)
		if err != nil {
			return page, err
		}
		if len(found.Reports) > 0 {
			page.Items = append(page.Items, found)
		}
	}
	return page, err
}

// OpenReportsBeside gives the open reports on the same link as a report, so that they can be decided together.
func (s *Service) OpenReportsBeside(
	ctx context.Context, caller domain.Caller, id domain.ReportID,
) ([]domain.ReportID, error) {
	if err := caller.MayReview(); err != nil {
		return nil, err
	}
	report, err := eventstore.Load[domain.Report](ctx, s.config.Log, eventstore.ReportStream(id))
	if err != nil || !report.Exists() {
		return nil, cmp.Or[error](err, domain.ErrReportNotFound)
	}
	if _, err := s.config.Dashboard.Await(ctx); err != nil {
		return nil, err
	}
	found, err := s.reportCase(ctx, caller, report.Code, domain.ReportOpen)
	var ids []domain.ReportID
	for _, other := range found.Reports {
		ids = append(ids, other.ID)
	}
	return ids, err
}

// reportCase gives a link with the reports that the caller may see, for each status in turn. An empty status is any.
func (s *Service) reportCase(
	ctx context.Context, caller domain.Caller, code domain.Code, statuses ...domain.ReportStatus,
) (ReportCase, error) {
	link, err := s.Link(ctx, caller, code)
	found := ReportCase{Link: link}
	if err != nil || !caller.SeesNotes(link) {
		return found, err
	}
	for _, status := range statuses {
		reports, err := s.config.Dashboard.ReportsOn(ctx, code, status, maxReports)
		if err != nil {
			return found, err
		}
		for _, report := range reports {
			contact, err := s.contactOf(ctx, caller, report)
			if err != nil {
				return found, err
			}
			found.Reports = append(found.Reports, Report{Report: report, Contact: contact})
		}
	}
	return found, nil
}

func (s *Service) contactOf(ctx context.Context, caller domain.Caller, report domain.Report) (domain.Contact, error) {
	if !caller.SeesContacts() || report.Source != domain.SourceReport || report.Erased {
		return "", nil
	}
	return s.config.Contacts.Contact(ctx, report.ID)
}
