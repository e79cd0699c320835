package commands

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ReportCeiling bounds the reports of one link, so that someone with many addresses cannot bury its case.
type ReportCeiling interface {
	// Take counts one report, and refuses it if that is past the ceiling.
	Take(ctx context.Context, code domain.Code) error
}

// FileReport takes anyone's report of a link. It blocks nothing.
func (s *Service) FileReport(
	ctx context.Context, code domain.Code, statementText, contactText string,
) (domain.Report, error) {
	filed := domain.ReportFiled{
		ReportID: domain.ReportID(newID(ctx, "report", 10)),
		Code:     code,
		Source:   domain.SourceReport,
	}
	var faults fieldErrors
	filed.Statement = parse(
		&faults,
		func(text string) (domain.Statement, error) { return domain.ParseStatement("reason", text) },
		statementText,
	)
	contact := parse(&faults, domain.ParseContact, contactText)
	if faults.err != nil {
		return domain.Report{}, faults.err
	}
	if issued, err := s.taken(ctx, code); err != nil {
		return domain.Report{}, err
	} else if !issued {
		return domain.Report{}, domain.ErrLinkNotFound
	}
	// The contact comes first, so that a report that was filed is never without it.
	kept := false
	op, stream := newOperation(domain.JobReports.Actor()), eventstore.ReportStream(filed.ReportID)
	report, err := changeStream(ctx, s, op, stream, func(domain.Report) ([]domain.Event, error) {
		if ceiling := s.config.ReportCeiling; ceiling != nil {
			if err := ceiling.Take(ctx, code); err != nil {
				return nil, err
			}
		}
		if contact == "" {
			return []domain.Event{filed}, nil
		}
		kept = true
		return []domain.Event{filed}, s.config.Contacts.KeepContact(ctx, filed.ReportID, contact)
	})
	switch {
	case err != nil && kept:
		err = errors.Join(err, s.dropContactUnlessFiled(ctx, filed.ReportID))
	case err == nil && contact != "" && !kept && !Finished(ctx):
		// The first sending may have dropped it, not knowing that its report was filed.
		err = s.keepContactUnlessErased(ctx, filed.ReportID, contact)
	}
	return report, err
}

// dropContactUnlessFiled follows a failure. With no report to name a contact, nobody could ever erase it.
func (s *Service) dropContactUnlessFiled(ctx context.Context, id domain.ReportID) error {
	const patience = time.Second
	reading, cancelRead := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancelRead()
	if _, filed, err := s.store.ReadLast(reading, eventstore.ReportStream(id)); err == nil && filed {
		return nil
	}
	dropping, cancelDrop := context.WithTimeout(context.WithoutCancel(ctx), 2*patience)
	defer cancelDrop()
	return s.config.Contacts.KeepContact(dropping, id, "")
}

func (s *Service) keepContactUnlessErased(ctx context.Context, id domain.ReportID, contact domain.Contact) error {
	report, err := eventstore.Load[domain.Report](ctx, s.store, eventstore.ReportStream(id))
	if err != nil || report.Erased {
		return err
	}
	return s.config.Contacts.KeepContact(ctx, id, contact)
}

// DecideReport is a reviewer's decision on reports.
type DecideReport struct {
	Outcome, Reason string
	BlockLink
}

// DecideReport blocks a reported link or dismisses the report, and does the same for those of the others that are still
// open.
func (s *Service) DecideReport(
	ctx context.Context, caller domain.Caller, id domain.ReportID, others []domain.ReportID, input DecideReport,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.RoleReviewer, input.Reason)
	faults := fieldErrors{err}
	decision := domain.ReportDecided{
		Outcome: domain.ReportStatus(
			input.Outcome,
		),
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
		report, err := s.changeReport(
			ctx, op, caller, id, func(report domain.Report) ([]domain.Event, error) { return report.Decide(decision) },
		)
		if err != nil {
			return report, err
		}
		return report, s.enforce(ctx, op, report)
	}
	report, err := decide(id)
	for _, other := range others {
		if err == nil {
			if _, err = decide(other); errors.Is(err, domain.ErrReportEnded) {
				err = nil
			}
		}
	}
	return report, err
}

// changeReport hides a report from a reviewer who owns its link.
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

func (s *Service) enforce(ctx context.Context, op operation, report domain.Report) error {
	_, err := s.impose(
		ctx, op, report.Code, func(link domain.Link, _ time.Time) []domain.Event { return link.Enforce(report) },
	)
	return err
}

// EraseContact erases a reporter's contact for good. The log keeps only that it was done.
func (s *Service) EraseContact(
	ctx context.Context, caller domain.Caller, id domain.ReportID, reasonText string,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.RoleReviewer, reasonText)
	if err != nil {
		return domain.Report{}, err
	}
	return s.changeReport(ctx, op, caller, id, func(report domain.Report) ([]domain.Event, error) {
		return report.EraseContact(reason), s.config.Contacts.KeepContact(ctx, id, "")
	})
}

// Flag queues a scanner's finding for a person and, if the finding is enough, blocks the link. It does nothing if the
// link has been retargeted since it was scanned, and is safe to repeat: the same finding is queued, and blocks, once.
func (s *Service) Flag(
	ctx context.Context, code domain.Code, scanned domain.Destination, finding domain.Finding,
) error {
	if link, err := eventstore.LoadLink(ctx, s.store, code); err != nil || link.URL != scanned {
		return err
	}
	if finding.Blocks {
		// The report comes before the block, so on a full disk it needs the reserve too.
		ctx = eventstore.ForTakedown(ctx)
	}
	op, filed := newOperation(domain.JobScan.Actor()), finding.Report(code)
	report, err := changeStream(
		ctx,
		s,
		op,
		eventstore.ReportStream(filed.ReportID),
		func(report domain.Report) ([]domain.Event, error) {
			if report.Exists() {
				return nil, nil
			}
			return []domain.Event{filed}, nil
		},
	)
	if err != nil || !finding.Blocks || report.Status == domain.ReportDismissed {
		return err
	}
	_, err = s.impose(ctx, op, code, func(link domain.Link, _ time.Time) []domain.Event {
		if link.URL != scanned {
			return nil
		}
		return link.Impose(finding.Block(code))
	})
	return err
}
