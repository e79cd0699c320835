package console

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
)

// caseData is one link's case, reached from either queue.
type caseData struct {
	queries.Case
	// Appeal is nil for a case of the reports queue.
	Appeal            *domain.Appeal
	Reports, Findings []queries.Report
	Timeline          []event
	// OpenIDs names the open reports.
	OpenIDs string
	// Pending means that there is something to decide. WhyBarred says why the caller cannot, if that is so.
	Pending   bool
	WhyBarred string
	// Restores means that dismissing the reports, or upholding the appeal, leaves the link with no block.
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
	if r.caller.MayModerate() != nil {
		data.WhyBarred = "Only a reviewer can decide this."
	}
	return data, err
}

func casePage(title, section string, data caseData) page {
	return page{
		view: "case", Title: title, Section: section, Stale: data.Stale, Data: data,
		subjects: []subject{linkSubject(data.Link)},
	}
}

func (s *server) showReportCase(ctx context.Context, r *request, code domain.Code) (reply, error) {
	data, err := s.loadCase(ctx, r, code)
	if err != nil {
		return nil, err
	}
	open := data.OpenReports()
	if len(open) > 0 {
		data.Pending = true
		data.OpenIDs = reportIDs(open)
		data.Filed = open[0].FiledAt
	}
	data.Restores = data.DismissalRestores()
	if !r.caller.SeesNotes(data.Link) {
		data.WhyBarred = "This link is your own, so its reports are for other reviewers."
	}
	data.Next, err = s.nextReportCase(ctx, r, code, data.Filed)
	return casePage("Reports on "+string(code), "/reports", data), err
}

func (s *server) showAppealCase(ctx context.Context, r *request) (reply, error) {
	id := params.Appeal(r.Request)
	code, _ := id.Link()
	data, err := s.loadCase(ctx, r, code)
	if err != nil {
		return nil, err
	}
	appeal, filed := data.Link.Appeal(id)
	if !filed {
		return nil, domain.ErrAppealNotFound
	}
	data.Appeal = &appeal
	data.Pending = appeal.Status == domain.AppealOpen
	data.Restores = data.Link.FreedByLifting(appeal.BlockIDs)
	if !r.caller.JudgesAppealsOn(data.Link) {
		data.WhyBarred = sentence(domain.ErrOwnAppeal.Message)
	}
	data.Filed = appeal.FiledAt
	data.Next, err = s.nextAppealCase(ctx, r, id, appeal.FiledAt)
	return casePage("Appeal for "+string(code), "/appeals", data), err
}
