package console

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/queries"
)

// caseData is one link's case, reached from either queue.
type caseData struct {
	queries.Case
	// Appeal is nil for a case of the reports queue.
	Appeal            *domain.Appeal
	Reports, Findings []queries.Report
	Timeline          []event
	// Open names the open reports.
	Open string
	// Decides means that there is something to decide, and Barred says why the caller cannot.
	Decides bool
	Barred  string
	// Restores means that the lenient decision leaves the link with no block.
	Restores bool
	// Filed is the case's place in its queue, and Next the path of the case after it.
	Filed time.Time
	Next  string
}

func (s *server) loadCase(ctx context.Context, r *request, code domain.Code) (caseData, error) {
	found, err := s.Queries.Case(ctx, r.caller, code)
	data := caseData{Case: found, Timeline: timeline(found.History, r.zone)}
	for _, report := range found.Reports {
		if report.Source == domain.SourceReport {
			data.Reports = append(data.Reports, report)
		} else {
			data.Findings = append(data.Findings, report)
		}
	}
	if !r.caller.Has(domain.RoleReviewer) {
		data.Barred = "Only a reviewer can decide this."
	}
	return data, err
}

func casePage(title, section string, data caseData) page {
	return page{
		view: "case", Title: title, Section: section, Stale: data.Stale, Data: data,
		subjects: []subject{linkSubject(data.Link)},
	}
}

func liftsEveryBlock(link domain.Link, lifted []domain.BlockID) bool {
	return len(link.Blocks) > 0 &&
		!slices.ContainsFunc(link.Blocks, func(b domain.Block) bool { return !slices.Contains(lifted, b.ID) })
}

func (s *server) showReportCase(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	data, err := s.loadCase(ctx, r, code)
	if err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(
		slices.Clone(data.Case.Reports), func(report queries.Report) bool { return report.Status != domain.ReportOpen },
	)
	var overruled []domain.BlockID
	for _, report := range slices.Backward(open) {
		overruled, data.Filed = append(overruled, report.AutoBlock), report.FiledAt
	}
	data.Open, data.Decides, data.Restores = reportIDs(open), len(open) > 0, liftsEveryBlock(data.Link, overruled)
	if !r.caller.SeesNotes(data.Link) {
		data.Barred = "This link is your own, so its reports are for other reviewers."
	}
	data.Next, err = s.nextReportCase(ctx, r, code, data.Filed)
	return casePage("Reports on "+string(code), "/reports", data), err
}

func (s *server) showAppealCase(ctx context.Context, r *request) (reply, error) {
	id := domain.AppealID(r.id())
	code, _ := id.Link()
	data, err := s.loadCase(ctx, r, code)
	if err != nil {
		return nil, err
	}
	appeal, filed := data.Link.Appeal(id)
	if !filed {
		return nil, domain.ErrAppealNotFound
	}
	data.Appeal, data.Decides, data.Restores = &appeal, appeal.Status == domain.AppealOpen, liftsEveryBlock(
		data.Link, appeal.BlockIDs,
	)
	if data.Link.Owner == r.caller.Account {
		data.Barred = sentence(domain.ErrOwnAppeal.Message)
	}
	data.Filed = appeal.FiledAt
	data.Next, err = s.nextAppealCase(ctx, r, id, appeal.FiledAt)
	return casePage("Appeal for "+string(code), "/appeals", data), err
}

// A waiting case is one that could be opened next.
type waiting struct {
	path  string
	since time.Time
}

// firstSince gives the case after one that was filed at a time, so that those passed over do not come straight back.
func firstSince(cases []waiting, filed time.Time) string {
	if len(cases) == 0 {
		return ""
	}
	return cases[max(0, slices.IndexFunc(cases, func(c waiting) bool { return !c.since.Before(filed) }))].path
}

func (s *server) nextReportCase(ctx context.Context, r *request, current domain.Code, filed time.Time) (string, error) {
	queue, err := s.Queries.Reports(ctx, r.caller, domain.ReportOpen, queries.Paging{Limit: pageSize})
	var cases []waiting
	for _, c := range queue.Items {
		if c.Link.Code != current {
			cases = append(cases, waiting{"/reports/" + string(c.Link.Code), c.Reports[0].FiledAt})
		}
	}
	return firstSince(cases, filed), err
}

func (s *server) nextAppealCase(
	ctx context.Context, r *request, current domain.AppealID, filed time.Time,
) (string, error) {
	open := queries.AppealFilter{Status: domain.AppealOpen}
	queue, err := s.Queries.Appeals(ctx, r.caller, open, queries.Paging{Limit: pageSize})
	var cases []waiting
	for _, c := range queue.Items {
		if c.Appeal.ID != current && c.Appeal.Status == domain.AppealOpen && c.Link.Owner != r.caller.Account {
			cases = append(cases, waiting{"/appeals/" + string(c.Appeal.ID), c.Appeal.FiledAt})
		}
	}
	return firstSince(cases, filed), err
}
