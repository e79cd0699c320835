package console

import (
	"cmp"
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/queries"
)

type queueData[Case any] struct {
	Statuses []string
	Status   string
	Cases    []Case
	Next     string
	// CanDecide means that the cases have tick boxes, and the page a form to decide them.
	CanDecide bool
}

func newQueue[Case any](r *request, statuses ...string) queueData[Case] {
	status := cmp.Or(r.parameter("status"), "open")
	return queueData[Case]{
		Statuses:  statuses,
		Status:    status,
		CanDecide: status == "open" && r.caller.MayModerate() == nil,
	}
}

// reportsInRow is how many of a link's reports its row of the queue shows.
const reportsInRow = 25

// A reportRow is a link with its first reports.
type reportRow struct {
	Link    domain.Link
	Reports []queries.Report
	All     openReports
}

func newReportRow(found queries.ReportCase) reportRow {
	first := found.Reports[:min(len(found.Reports), reportsInRow)]
	return reportRow{Link: found.Link, Reports: first, All: openReports(found.Lists[0])}
}

// ShowsAll reports whether the row has every report, and so can be decided from the queue.
func (r reportRow) ShowsAll() bool { return len(r.Reports) == r.All.Total }

func (s *server) showReports(ctx context.Context, r *request) (reply, error) {
	queue := newQueue[reportRow](r, "open", "blocked", "dismissed")
	found, err := s.Queries.Reports(ctx, r.caller, domain.ReportStatus(queue.Status), r.paging(pageSize))
	var subjects []subject
	for _, item := range found.Items {
		subjects = append(subjects, linkSubject(item.Link))
		queue.Cases = append(queue.Cases, newReportRow(item))
	}
	queue.Next = found.Next
	return page{
		view:     "reports",
		Title:    "Reports",
		Section:  "/reports",
		Stale:    found.Stale,
		Data:     queue,
		subjects: subjects,
	}, err
}

func (s *server) showAppeals(ctx context.Context, r *request) (reply, error) {
	// An owner may list their own appeals, but finds them on each link's page. This page is the reviewers' queue.
	if err := r.caller.MayReview(); err != nil {
		return nil, err
	}
	queue := newQueue[queries.AppealCase](r, "open", "upheld", "rejected", "closed")
	filter := queries.AppealFilter{
		Status: domain.AppealStatus(queue.Status),
		Owner:  r.parameter("owner"),
		Domain: r.parameter("domain"),
		Sweep:  r.parameter("sweep"),
	}
	found, err := s.Queries.Appeals(ctx, r.caller, filter, r.paging(pageSize))
	if !slices.Contains(queue.Statuses, queue.Status) {
		// The status is not a field of the filter's form, and the queue would repeat the refused text in its heading.
		return nil, err
	}
	queue.Cases, queue.Next = found.Items, found.Next
	shown := page{view: "appeals", Title: "Appeals", Section: "/appeals", Stale: found.Stale, Data: queue}
	for _, item := range found.Items {
		shown.subjects = append(shown.subjects, linkSubject(item.Link))
	}
	return shown, r.form.failFilter(err)
}
