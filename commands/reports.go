package commands

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// DecideReport is a reviewer's decision on reports.
type DecideReport struct {
	Outcome, Reason string
	BlockLink
}

// DecideReport blocks a reported link or dismisses the report. It gives the same decision to each of the other reports
// that is still open.
func (s *Service) DecideReport(
	ctx context.Context, caller domain.Caller, id domain.ReportID, others []domain.ReportID, input DecideReport,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, input.Reason)
	faults := fieldErrors{err}
	decision := domain.ReportDecided{
		Outcome: domain.ReportStatus(input.Outcome),
		By:      caller.Account,
		BlockID: domain.BlockID("report-" + id),
		Reason:  reason,
		Ground:  parse(&faults, domain.ParseGround, input.Ground),
		Note:    parse(&faults, domain.ParseNote, input.Note),
	}
	if faults.err != nil {
		return domain.Report{}, faults.err
	}
	decide := func(id domain.ReportID) (domain.Report, error) {
		report, err := s.changeReport(ctx, op, caller, id, func(report domain.Report) ([]domain.Event, error) {
			return report.Decide(decision)
		})
		if err != nil {
			return report, err
		}
		return report, s.enforce(ctx, op, report)
	}
	report, err := decide(id)
	if err != nil {
		return report, err
	}
	for _, other := range others {
		if _, err := decide(other); err != nil && !errors.Is(err, domain.ErrReportEnded) {
			return report, err
		}
	}
	return report, nil
}

// DecideOpenReports gives one decision to those of the reports that are still open. Unlike DecideReport, it goes on
// if somebody else has decided the first. It gives domain.ErrReportEnded only if none was open.
func (s *Service) DecideOpenReports(
	ctx context.Context, caller domain.Caller, ids []domain.ReportID, input DecideReport,
) error {
	for i, id := range ids {
		if _, err := s.DecideReport(ctx, caller, id, ids[i+1:], input); !errors.Is(err, domain.ErrReportEnded) {
			return err
		}
	}
	return domain.ErrReportEnded
}

// changeReport changes a report. To a reviewer who owns the reported link, the report does not exist.
func (s *Service) changeReport(
	ctx context.Context,
	op operation,
	caller domain.Caller,
	id domain.ReportID,
	decide func(domain.Report) ([]domain.Event, error),
) (domain.Report, error) {
	return changeStream(ctx, s, op, eventstore.ReportStream(id), func(report domain.Report) ([]domain.Event, error) {
		if !report.Exists() {
			return nil, domain.ErrReportNotFound
		}
		link, err := eventstore.LoadLink(ctx, s.store, report.Code)
		if err != nil {
			return nil, err
		}
		if !caller.SeesNotes(link) {
			return nil, domain.ErrReportNotFound
		}
		events, err := decide(report)
		if err != nil || len(events) == 0 {
			return nil, err
		}
		return events, shownOf(ctx).CheckLink(link)
	})
}

// FinishReport carries out a report's decision, in case its command stopped before it did. It is safe to repeat.
func (s *Service) FinishReport(ctx context.Context, id domain.ReportID, decided eventstore.Envelope) error {
	report, err := eventstore.Load[domain.Report](ctx, s.store, eventstore.ReportStream(id))
	if err != nil {
		return err
	}
	return s.enforce(ctx, operation{id: decided.Operation, actor: decided.Actor}, report)
}

// enforce does to a link what the decision on its report calls for.
func (s *Service) enforce(ctx context.Context, op operation, report domain.Report) error {
	_, err := s.changeAsJob(ctx, op, report.Code, func(link domain.Link, _ time.Time) []domain.Event {
		return link.Enforce(report)
	})
	return err
}

// EraseContact erases a reporter's contact for good. The log keeps only that it was done.
func (s *Service) EraseContact(
	ctx context.Context, caller domain.Caller, id domain.ReportID, reasonText string,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	if err != nil {
		return domain.Report{}, err
	}
	return s.changeReport(ctx, op, caller, id, func(report domain.Report) ([]domain.Event, error) {
		return report.EraseContact(reason), s.config.Contacts.KeepContact(ctx, id, "")
	})
}
