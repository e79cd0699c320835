package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/readmodels/dashboard"
	"linkledger/review"
)

type queueData[Case any] struct {
	Statuses []string
	Status   string
	Cases    []Case
	Next     string
	Decides  bool
}

func newQueue[Case any](r *request, statuses ...string) (queueData[Case], error) {
	queue := queueData[Case]{Statuses: statuses, Status: cmp.Or(r.parameter("status"), "open")}
	queue.Decides = queue.Status == "open" && r.caller.Has(domain.RoleReviewer)
	if !slices.Contains(statuses, queue.Status) {
		return queue, domain.InvalidValue("status", "must be one of "+join(statuses))
	}
	return queue, r.caller.MayReview()
}

// A reportRow names the reports that it shows, so that one filed after the page was loaded is never decided unread.
type reportRow struct {
	review.ReportCase
	IDs string
}

func reportIDs(reports []review.Report) string {
	ids := make([]string, len(reports))
	for i, report := range reports {
		ids[i] = string(report.ID)
	}
	return strings.Join(ids, " ")
}

func (s *server) showReports(ctx context.Context, r *request) (reply, error) {
	queue, err := newQueue[reportRow](r, "open", "blocked", "dismissed")
	if err != nil {
		return nil, err
	}
	found, err := s.Desk.Reports(ctx, r.caller, domain.ReportStatus(queue.Status), r.parameter("cursor"), pageSize)
	var subjects []subject
	for _, item := range found.Items {
		subjects = append(subjects, linkSubject(item.Link))
		queue.Cases = append(queue.Cases, reportRow{item, reportIDs(item.Reports)})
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
	queue, err := newQueue[review.AppealCase](r, "open", "upheld", "rejected", "closed")
	if err != nil {
		return nil, err
	}
	shown := page{view: "appeals", Title: "Appeals", Section: "/appeals", Data: &queue}
	owner, ownerErr := params.Owner(r.parameter("owner"), r.caller)
	name, domainErr := params.Domain(r.parameter("domain"))
	if err := errors.Join(ownerErr, domainErr); err != nil {
		r.form.fail(err)
		return shown, nil
	}
	filter := dashboard.AppealFilter{Status: domain.AppealStatus(queue.Status), Owner: owner, Domain: name}
	if text := r.parameter("sweep"); text != "" {
		var valid bool
		if filter.Sweep, valid = domain.ParseSweepID(text); !valid {
			return nil, domain.ErrSweepNotFound
		}
	}
	found, err := s.Desk.Appeals(ctx, r.caller, filter, r.parameter("cursor"), pageSize)
	queue.Cases, queue.Next, shown.Stale = found.Items, found.Next, found.Stale
	return shown, err
}
