package commands

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// findReportsWait is how long a decision waits for the dashboard, each time that it asks for a link's reports.
const findReportsWait = 2 * time.Second

// DecideReport is a reviewer's decision on a report and, with All, on the link's other open ones.
type DecideReport struct {
	Outcome, Reason string
	BlockLink
	// Revision, unless nil, is that of the link as the reviewer saw it.
	Revision *domain.Revision
	All      bool
	// Through, if set, is the newest report that the reviewer was shown. All then leaves later ones open.
	Through domain.ReportID
	// Shown, if set, is how many open reports the reviewer was shown.
	Shown int
}

// A Decision is what deciding a report did.
type Decision struct {
	Report domain.Report
	// Decided counts the reports that it ended.
	Decided int
	// StillOpen counts those of the link that are left. It is nil if the dashboard could not tell.
	StillOpen *int
}

// DecideReport blocks a reported link, or dismisses the report. Of two decisions on one report, the second is refused.
func (s *Service) DecideReport(
	ctx context.Context, caller domain.Caller, id domain.ReportID, input DecideReport,
) (Decision, error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, input.Reason)
	faults := fieldErrors{err}
	verdict := domain.Verdict{
		Outcome: domain.ReportStatus(input.Outcome),
		By:      caller.Account,
		Reason:  reason,
		Ground:  parse(&faults, domain.ParseGround, input.Ground),
		Note:    parse(&faults, domain.ParseNote, input.Note),
	}
	if faults.err != nil {
		return Decision{}, faults.err
	}
	named, err := s.visibleReport(ctx, caller, id)
	if err != nil {
		return Decision{}, err
	}
	if err := verdict.Check(); err != nil {
		return Decision{}, err
	}
	if verdict.Outcome == domain.ReportDismissed && named.Status == domain.ReportOpen {
		if err := s.closeIfBlocked(ctx, named); err != nil {
			return Decision{}, err
		}
	}
	decide := func(state domain.Case, link domain.Link) ([]domain.Event, error) {
		reports, err := s.reportsToDecide(ctx, state, named, input)
		if err != nil {
			return nil, err
		}
		if err := link.CheckSeen(input.Revision); err != nil {
			return nil, err
		}
		if err := shownOf(ctx).CheckLink(link); err != nil {
			return nil, err
		}
		if verdict.Outcome == domain.ReportDismissed {
			if err := link.CheckLiftsSeen(reports[1:], input.Revision); err != nil {
				return nil, err
			}
		}
		return link.DecideReports(reports, verdict)
	}
	decided, err := s.changeCase(ctx, op, named.Code, decide)
	if err != nil {
		return Decision{}, err
	}
	if _, err := s.carryOut(ctx, op, decided); err != nil {
		return Decision{}, err
	}
	report, err := s.endReport(ctx, op, decided, id)
	return Decision{Report: report, Decided: len(decided.ReportIDs), StillOpen: s.countLeftOpen(ctx, decided)}, err
}

// visibleReport loads a report. To a reviewer who owns the reported link, it does not exist.
func (s *Service) visibleReport(ctx context.Context, caller domain.Caller, id domain.ReportID) (domain.Report, error) {
	report, err := s.loadReport(ctx, id)
	if err != nil {
		return domain.Report{}, err
	}
	if !report.Exists() {
		return domain.Report{}, domain.ErrReportNotFound
	}
	link, err := eventstore.LoadLink(ctx, s.store, report.Code)
	if err != nil {
		return domain.Report{}, err
	}
	if !caller.SeesNotes(link) {
		return domain.Report{}, domain.ErrReportNotFound
	}
	return report, nil
}

// reportsToDecide gives the open reports that a decision covers, with the named one first.
func (s *Service) reportsToDecide(
	ctx context.Context, state domain.Case, named domain.Report, input DecideReport,
) ([]domain.Report, error) {
	newest, err := s.newestShown(ctx, named, input)
	if err != nil {
		return nil, err
	}
	var found likelyOpen
	if input.All {
		finding, cancel := context.WithTimeout(ctx, findReportsWait)
		defer cancel()
		found, err = s.findOpenNow(finding, named.Code)
	}
	if err != nil && domain.ReportStatus(input.Outcome) == domain.ReportBlocked {
		input.Shown = 0 // A takedown goes ahead without the dashboard, on the named report alone.
	} else if err != nil {
		return nil, err
	}
	others, err := s.loadOpen(ctx, found.list())
	if err != nil {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(report domain.Report) bool {
		return report.ID == named.ID || (newest.Exists() && report.Compare(newest) > 0)
	})
	named, err = s.loadReport(ctx, named.ID)
	if err != nil {
		return nil, err
	}
	if named.Status != domain.ReportOpen {
		return nil, named.Ended()
	}
	reports := slices.Concat([]domain.Report{named}, others[:min(len(others), domain.MaxReportsDecided-1)])
	return reports, state.CheckShown(len(reports), input.Shown)
}

var errThroughUnknown = domain.InvalidValue("through", "must be a report on the same link, and needs all")

// newestShown gives the report that Through names, or the zero Report if it names none.
func (s *Service) newestShown(ctx context.Context, named domain.Report, input DecideReport) (domain.Report, error) {
	if input.Through == "" {
		return domain.Report{}, nil
	}
	id, valid := domain.ParseReportID(string(input.Through))
	if !valid || !input.All {
		return domain.Report{}, errThroughUnknown
	}
	newest, err := s.loadReport(ctx, id)
	if err == nil && newest.Code != named.Code {
		err = errThroughUnknown
	}
	return newest, err
}

// countLeftOpen counts the link's open reports that a decision did not cover. The decision stands even if they cannot
// be counted, so it then gives nil.
func (s *Service) countLeftOpen(ctx context.Context, decided domain.CaseDecided) *int {
	ctx, cancel := context.WithTimeout(ctx, findReportsWait)
	defer cancel()
	open, err := s.findAllOpen(ctx, decided.Code)
	if err != nil {
		return nil
	}
	for _, id := range decided.ReportIDs {
		delete(open.ids, id)
	}
	return new(len(open.ids))
}
