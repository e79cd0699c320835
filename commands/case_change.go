package commands

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	// reportsAtOnce is how many reports' streams one command reads or writes at a time.
	reportsAtOnce = 16
	// endReportsWait is how long a reviewer waits for a decision's reports to end. A worker ends the rest.
	endReportsWait = 4 * time.Second
)

// changeCase is the path of every decision on reports. It first finishes the decision before, so that decide finds the
// link and the reports as they really are. It gives the decision that it recorded, or the zero one.
func (s *Service) changeCase(
	ctx context.Context, op operation, code domain.Code, decide func(domain.Case, domain.Link) ([]domain.Event, error),
) (domain.CaseDecided, error) {
	nothingDecided := false
	decideAfterLast := func(state domain.Case) ([]domain.Event, error) {
		if err := s.finishLastDecision(ctx, code); err != nil {
			return nil, err
		}
		link, err := eventstore.LoadLink(ctx, s.store, code)
		if err != nil {
			return nil, err
		}
		events, err := decide(state, link)
		if err != nil {
			return nil, s.unlessOvertaken(ctx, code, state, err)
		}
		nothingDecided = len(events) == 0
		return events, nil
	}
	state, err := changeStream(ctx, s, op, eventstore.CaseStream(code), decideAfterLast)
	if err != nil || nothingDecided {
		return domain.CaseDecided{}, err
	}
	return state.Last, nil
}

// unlessOvertaken gives a refusal, or a conflict if the case has been decided since it was loaded. That decision may be
// another sending of the same request, which only a fresh start can tell.
func (s *Service) unlessOvertaken(ctx context.Context, code domain.Code, loaded domain.Case, refusal error) error {
	last, found, err := s.store.ReadLast(ctx, eventstore.CaseStream(code))
	if revision, _ := loaded.End(); err == nil && found && last.Revision > revision {
		return eventstore.ErrConflict
	}
	return refusal
}

func (s *Service) finishLastDecision(ctx context.Context, code domain.Code) error {
	last, event, err := eventstore.LoadLast[domain.CaseDecided](ctx, s.store, eventstore.CaseStream(code))
	if err != nil || event.Revision == eventstore.NoStream {
		return err
	}
	return s.FinishDecision(ctx, last, event)
}

// FinishDecision carries out a decision on a case, in case its command stopped before it did. It is safe to repeat.
func (s *Service) FinishDecision(ctx context.Context, decided domain.CaseDecided, event eventstore.Envelope) error {
	if len(decided.ReportIDs) > 0 {
		last, err := s.loadReport(ctx, decided.ReportIDs[len(decided.ReportIDs)-1])
		if err != nil || last.Status != domain.ReportOpen {
			return err
		}
	}
	op := operation{id: event.Operation, actor: event.Actor}
	if _, err := s.enforce(ctx, op, decided); err != nil {
		return err
	}
	return s.endReports(ctx, op, decided)
}

// FinishReport is FinishDecision for the event that ended one report.
func (s *Service) FinishReport(ctx context.Context, id domain.ReportID, event eventstore.Envelope) error {
	report, err := s.loadReport(ctx, id)
	if err != nil {
		return err
	}
	return s.FinishDecision(ctx, report.AsCase(), event)
}

// carryOut does what a new decision calls for, and gives its link. Once the link is changed the decision has taken
// effect, so reports that fail to end in time are no error: they are left to the worker.
func (s *Service) carryOut(ctx context.Context, op operation, decided domain.CaseDecided) (domain.Link, error) {
	link, err := s.enforce(ctx, op, decided)
	if err != nil {
		return domain.Link{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, endReportsWait)
	defer cancel()
	_ = s.endReports(ctx, op, decided)
	return link, nil
}

func (s *Service) enforce(ctx context.Context, op operation, decided domain.CaseDecided) (domain.Link, error) {
	return s.changeAsJob(ctx, op, decided.Code, func(link domain.Link, _ time.Time) []domain.Event {
		return link.Enforce(decided)
	})
}

// endReports ends a decision's reports. The last one ends after all the others, and so shows that nothing is left.
func (s *Service) endReports(ctx context.Context, op operation, decided domain.CaseDecided) error {
	ids := decided.ReportIDs
	if len(ids) == 0 {
		return nil
	}
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(reportsAtOnce)
	for _, id := range ids[:len(ids)-1] {
		group.Go(func() error {
			_, err := s.endReport(untilFailure, op, decided, id)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err := s.endReport(ctx, op, decided, ids[len(ids)-1])
	return err
}

func (s *Service) endReport(
	ctx context.Context, op operation, decided domain.CaseDecided, id domain.ReportID,
) (domain.Report, error) {
	follow := func(report domain.Report) ([]domain.Event, error) { return report.Follow(decided), nil }
	return changeStream(withoutRequest(ctx), s, op, eventstore.ReportStream(id), follow)
}
