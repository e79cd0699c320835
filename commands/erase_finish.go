package commands

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// valuesAtOnce is how many values one event lists, so that it fits in an append.
const valuesAtOnce = 500

// FinishErasure lists the values of an erasure whose command may have stopped before it did. It is safe to repeat.
// If the erasure is not yet decided, it reports that and does nothing, unless it isOverdue: then it stops it.
func (s *Service) FinishErasure(ctx context.Context, begun domain.ErasureBegun, isOverdue bool) (done bool, err error) {
	op := newOperation(domain.JobErase.Actor())
	_, isUndecided, err := s.endIfUndecided(ctx, begun)
	if err != nil || (isUndecided && !isOverdue) {
		return false, err
	}
	if err := s.stopErasure(ctx, op, begun); err != nil {
		return false, err
	}
	if begun.ReportID != "" {
		report, err := s.loadReport(ctx, begun.ReportID)
		if err != nil {
			return false, err
		}
		return true, s.finishReportErasure(ctx, op, report)
	}
	link, err := eventstore.LoadLink(ctx, s.store, begun.Code)
	if err != nil {
		return false, err
	}
	return true, s.finishLinkErasure(ctx, op, link, s.config.AllReports)
}

// finishLinkErasure takes what came before the link's latest erasure. A later hold does not stop it.
func (s *Service) finishLinkErasure(
	ctx context.Context, op operation, link domain.Link, reports erasure.Reports,
) error {
	if !link.Erasure.Exists() {
		return nil
	}
	stream := string(eventstore.LinkStream(link.Code))
	erased, _, err := erasure.Read(ctx, s.store, domain.ErasedValue{Stream: stream, Revision: link.Erasure.Revision})
	if err != nil {
		return err
	}
	// The link's own values come first, since finding its reports may wait for the dashboard.
	own, err := erasure.PlanLink(ctx, s.store, link.Code, link.Erasure.KeptCurrent, erased.Position)
	if err != nil {
		return err
	}
	if err := s.carryOutErasure(ctx, op, link.Code, own); err != nil {
		return err
	}
	reported, err := erasure.PlanReportsOn(ctx, s.store, reports, link.Code, erased.Position)
	if err != nil {
		return err
	}
	return s.carryOutErasure(ctx, op, link.Code, reported)
}

func (s *Service) finishReportErasure(ctx context.Context, op operation, report domain.Report) error {
	if !report.IsErased() {
		return nil
	}
	plan, err := erasure.PlanReport(ctx, s.store, report.ID)
	if err != nil {
		return err
	}
	return s.carryOutErasure(ctx, op, report.Code, plan)
}

func (s *Service) carryOutErasure(ctx context.Context, op operation, code domain.Code, plan erasure.Plan) error {
	for part := range slices.Chunk(plan.Values, valuesAtOnce) {
		list := domain.ValuesErased{Code: code}
		for _, value := range part {
			list.Values = append(list.Values, value.ErasedValue)
		}
		if err := s.appendToErasures(ctx, op, list); err != nil {
			return err
		}
	}
	for _, id := range plan.Reports {
		if err := s.config.Contacts.KeepContact(ctx, id, ""); err != nil {
			return err
		}
	}
	return nil
}
