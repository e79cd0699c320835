package console

import (
	"context"
	"net/http"
	"slices"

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
	// Pending means that there is something to decide. WhyBarred says why the caller cannot, if that is so.
	Pending   bool
	WhyBarred string
	// Restores means that dismissing the reports, or upholding the appeal, leaves the link with no block.
	Restores bool
	// Place is the case's in its queue, and Next the path of the case after it.
	Place queries.QueuePlace
	Next  string
}

func (s *server) loadCase(ctx context.Context, r *request, code domain.Code) (caseData, error) {
	later := queries.ReportPage{Status: domain.ReportStatus(r.parameter("status")), Paging: r.paging(pageSize)}
	found, err := s.Queries.Case(ctx, r.caller, code, later)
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

// Open describes the reports that the page's decision covers.
func (d caseData) Open() openReports { return openReports(d.List(domain.ReportOpen)) }

// HasButtons reports whether the decision's form can be sent: to decide, or to erase a contact.
func (d caseData) HasButtons() bool {
	hasContact := func(report queries.Report) bool { return report.Contact != "" }
	return (d.Pending && d.WhyBarred == "") || slices.ContainsFunc(d.Reports, hasContact)
}

// casePage says that a contact was erased if the page is shown in answer to that.
func casePage(r *request, title, section string, data caseData) page {
	shown := page{
		view: "case", Title: title, Section: section, Stale: data.Stale, Data: data,
		subjects: []subject{linkSubject(data.Link)},
	}
	if r.Method == http.MethodPost && r.form.get("erase") != "" && !r.form.Failed() {
		shown.notice = notice{Text: "The contact is erased."}
	}
	return shown
}

func (s *server) showReportCase(ctx context.Context, r *request, code domain.Code) (reply, error) {
	data, err := s.loadCase(ctx, r, code)
	if err != nil {
		return nil, err
	}
	data.Pending = data.Open().Total > 0
	if open := data.OpenReports(); len(open) > 0 {
		data.Place = queries.QueuePlace{FiledAt: open[0].FiledAt, ID: string(open[0].ID)}
	}
	data.Restores = data.DismissalRestores()
	if !r.caller.SeesNotes(data.Link) {
		data.WhyBarred = "This link is your own, so its reports are for other reviewers."
	}
	data.Next, err = s.nextReportCase(ctx, r, code, data.Place)
	return casePage(r, "Reports on "+s.linkName(code), "/reports", data), err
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
	data.Place = queries.QueuePlace{FiledAt: appeal.FiledAt, ID: string(id)}
	data.Next, err = s.nextAppealCase(ctx, r, data.Place)
	return casePage(r, "Appeal for "+s.linkName(code), "/appeals", data), err
}

func (s *server) nextReportCase(
	ctx context.Context, r *request, current domain.Code, after queries.QueuePlace,
) (path string, err error) {
	next, err := s.Queries.NextReportCase(ctx, r.caller, current, after)
	if next == "" {
		return "", err
	}
	return "/reports/" + string(next), err
}

func (s *server) nextAppealCase(ctx context.Context, r *request, after queries.QueuePlace) (path string, err error) {
	next, err := s.Queries.NextAppeal(ctx, r.caller, after)
	if next == "" {
		return "", err
	}
	return "/appeals/" + string(next), err
}

// A shownReport is a screen with one of its reports, for the template that shows it.
type shownReport struct {
	screen
	Report queries.Report
}

// Showing pairs the screen with a report.
func (s screen) Showing(report queries.Report) shownReport {
	return shownReport{screen: s, Report: report}
}
