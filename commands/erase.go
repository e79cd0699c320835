package commands

import (
	"cmp"
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// EraseLink is what an erasure says besides its reason.
type EraseLink struct {
	KeepCurrent bool
	// Preview, unless empty, names what the admin was shown. Nothing is erased if that has changed.
	Preview domain.PreviewID
}

// EraseLink erases what was privately recorded about a link. Once it has succeeded, this process reads none of that.
// A worker then destroys what the stores still hold.
func (s *Service) EraseLink(
	ctx context.Context, caller domain.Caller, change Change, input EraseLink,
) (domain.Link, error) {
	if err := caller.MayErase(); err != nil {
		return domain.Link{}, err
	}
	op := newOperation(caller.Actor())
	head, err := s.store.Head(ctx)
	if err != nil {
		return domain.Link{}, err
	}
	// This may wait for the dashboard, and so must not hold the link's turn.
	planned, plan, planErr := s.planErasure(ctx, change.Code, input.KeepCurrent)
	erase := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		hasChanged := link.Revision != planned.Revision
		wanted := domain.LinkErased{KeepCurrent: input.KeepCurrent, Reason: reason}
		events, err := link.Erase(wanted, hasChanged || len(plan.Values) > 0)
		if err = cmp.Or(err, planErr); err != nil || len(events) == 0 {
			return nil, err
		}
		if err := erasure.CheckErasable(ctx, s.store, link); err != nil {
			return nil, err
		}
		if input.Preview != "" && (hasChanged || input.Preview != plan.ID(link.KeepsCurrent(input.KeepCurrent))) {
			return nil, domain.ErrErasureChanged
		}
		return events, s.beginErasure(ctx, op, domain.ErasureBegun{Code: link.Code, After: link.Revision})
	}
	changed, err := s.changeUrgently(ctx, op, change, caller.MayKnowOf, erase)
	if err != nil {
		return domain.Link{}, err
	}
	reports := s.config.AllReports
	if planErr == nil {
		reports = plannedReports{service: s, ids: plan.Reports, asOf: head}
	}
	return changed.current, s.finishLinkErasure(ctx, op, changed.current, reports)
}

// plannedReports are all that a link had at a position of the log. With them, an erasure that has been appended can
// list its values without waiting for the dashboard to apply it.
type plannedReports struct {
	service *Service
	ids     []domain.ReportID
	asOf    eventstore.Position
}

// AllReportsOn asks the dashboard only if a report may have been filed since.
func (p plannedReports) AllReportsOn(ctx context.Context, code domain.Code) ([]domain.ReportID, error) {
	recent, err := p.service.recordsAfter(ctx, p.asOf)
	isReport := func(record eventstore.Record) bool { return record.Type == domain.ReportFiled{}.Type() }
	if err != nil || slices.ContainsFunc(recent, isReport) {
		return p.service.config.AllReports.AllReportsOn(ctx, code)
	}
	return p.ids, nil
}

// planErasure gives a link, and what an erasure of it would take now.
func (s *Service) planErasure(
	ctx context.Context, code domain.Code, keepCurrent bool,
) (domain.Link, erasure.Plan, error) {
	// A decision copies its note to the link and to each report, and no copy may be made after the erasure.
	if err := s.finishLastDecision(ctx, code); err != nil {
		return domain.Link{}, erasure.Plan{}, err
	}
	return erasure.PlanLinkNow(ctx, s.store, s.config.AllReports, code, keepCurrent)
}

// EraseReport erases one reporter's statement and contact, as EraseLink does. The report keeps its status.
func (s *Service) EraseReport(
	ctx context.Context, caller domain.Caller, id domain.ReportID, reasonText string,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.Caller.MayErase, reasonText)
	if err != nil {
		return domain.Report{}, err
	}
	erase := func(report domain.Report) ([]domain.Event, error) {
		if !report.Exists() {
			return nil, domain.ErrReportNotFound
		}
		events, err := report.Erase(reason)
		if len(events) == 0 {
			return nil, err
		}
		if err := s.checkErasable(ctx, report.Code); err != nil {
			return nil, err
		}
		revision, _ := report.End()
		return events, s.beginErasure(ctx, op, domain.ErasureBegun{Code: report.Code, ReportID: id, After: revision})
	}
	report, err := changeStream(ctx, s, op, eventstore.ReportStream(id), erase)
	if err != nil {
		return domain.Report{}, err
	}
	return report, s.finishReportErasure(ctx, op, report)
}
