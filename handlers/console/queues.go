package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/readmodels/dashboard"
	"linkledger/review"
)

// maxBatch bounds how many cases one form decides.
const maxBatch = 4 * pageSize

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
	for _, item := range found.Items {
		queue.Cases = append(queue.Cases, reportRow{item, reportIDs(item.Reports)})
	}
	queue.Next = found.Next
	return page{view: "reports", Title: "Reports", Section: "/reports", Stale: found.Stale, Data: queue}, err
}

func (s *server) showAppeals(ctx context.Context, r *request) (reply, error) {
	queue, err := newQueue[review.AppealCase](r, "open", "upheld", "rejected", "closed")
	if err != nil {
		return nil, err
	}
	shown := page{view: "appeals", Title: "Appeals", Section: "/appeals", Data: &queue}
	owner, ownerErr := r.ownerParameter()
	name, domainErr := r.domainParameter()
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

// decideReports decides the reports of one case together. One that somebody else has decided does not hold up the rest.
func (s *server) decideReports(ctx context.Context, r *request, list string) error {
	var ids []domain.ReportID
	for text := range strings.FieldsSeq(list) {
		id, valid := domain.ParseReportID(text)
		if !valid {
			return domain.ErrReportNotFound
		}
		ids = append(ids, id)
	}
	input := commands.DecideReport{Outcome: r.form.action(), Reason: r.form.get("reason"), BlockLink: r.form.block()}
	err := error(domain.ErrReportEnded)
	for ; len(ids) > 0 && errors.Is(err, domain.ErrReportEnded); ids = ids[1:] {
		_, err = s.Commands.DecideReport(ctx, r.caller, ids[0], ids[1:], input)
	}
	return err
}

func (s *server) decideAppeal(ctx context.Context, r *request, id string) error {
	_, err := s.Commands.DecideAppeal(ctx, r.caller, domain.AppealID(id), r.form.action(), r.form.get("reason"))
	return err
}

func (s *server) decideReportBatch(ctx context.Context, r *request) (reply, error) {
	return decideBatch(ctx, r, s.decideReports)
}

func (s *server) decideAppealBatch(ctx context.Context, r *request) (reply, error) {
	return decideBatch(ctx, r, s.decideAppeal)
}

// decideBatch decides each ticked case on its own. A tick box holds a link's code, a colon, and what there is to decide.
func decideBatch(ctx context.Context, r *request, decide func(context.Context, *request, string) error) (reply, error) {
	if err := r.caller.Require(domain.RoleReviewer); err != nil {
		return nil, err
	}
	ticked := r.form.list("case")
	if len(ticked) == 0 || len(ticked) > maxBatch {
		return nil, &domain.Refusal{Kind: domain.Invalid, Cause: "required", Message: fmt.Sprintf("tick the cases to decide, up to %d", maxBatch)}
	}
	var failures []error
	for _, value := range ticked {
		code, subject, _ := strings.Cut(value, ":")
		err := decide(ctx, r, subject)
		if err == nil {
			continue
		}
		failure := problem.From(err)
		if r.form.values.Has(failure.Field) {
			return nil, err // It is wrong for every case.
		}
		failures = append(failures, &domain.Refusal{Kind: domain.Conflict, Message: fmt.Sprintf("not decided: %.100s, since %s", code, failure.Detail)})
	}
	decided := count(len(ticked)-len(failures), "case") + " decided"
	if len(failures) > 0 {
		return nil, errors.Join(append(failures, &domain.Refusal{Kind: domain.Conflict, Message: decided})...)
	}
	return done(strings.TrimPrefix(r.URL.RequestURI(), "/console"), decided+"."), nil
}
