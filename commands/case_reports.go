package commands

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ReportFinder finds a link's reports. It may lag behind the log.
type ReportFinder interface {
	// OpenReportsOn gives a link's oldest open reports, and a position of the log up to which it has seen everything.
	OpenReportsOn(ctx context.Context, code domain.Code, limit int) ([]domain.ReportID, eventstore.Position, error)
	// AwaitPosition waits briefly for it to have seen the events up to a position, and reports whether it has.
	AwaitPosition(ctx context.Context, position eventstore.Position) (bool, error)
}

// noReportsSeen is the finder of a service that has no read model.
type noReportsSeen struct{}

func (noReportsSeen) OpenReportsOn(context.Context, domain.Code, int) ([]domain.ReportID, eventstore.Position, error) {
	return nil, eventstore.Position{}, nil
}

func (noReportsSeen) AwaitPosition(context.Context, eventstore.Position) (bool, error) {
	return false, nil
}

const (
	// recentForReports is how much of the log is searched for what the finder has not seen.
	recentForReports = 500
	// maxOpenReports leaves room for those of the decision before, which the finder may still list.
	maxOpenReports = 2 * domain.MaxReportsDecided
)

// likelyOpen names reports on a link that are likely to be open.
type likelyOpen struct {
	ids map[domain.ReportID]bool
	// mayLackNewest means that the finder was too far behind for the log to make up for it.
	mayLackNewest bool
}

// findOpenNow does not wait for the finder, since a takedown must not.
func (s *Service) findOpenNow(ctx context.Context, code domain.Code) (likelyOpen, error) {
	found, seen, err := s.config.Reports.OpenReportsOn(ctx, code, maxOpenReports)
	if err != nil {
		return likelyOpen{}, err
	}
	open := map[domain.ReportID]bool{}
	for _, id := range found {
		open[id] = true
	}
	recent, err := s.store.ReadAll(ctx, seen, recentForReports)
	if err != nil {
		return likelyOpen{}, err
	}
	for _, record := range recent {
		id, isReport := record.Stream.Report()
		if !isReport {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return likelyOpen{}, err
		}
		switch body := event.Body.(type) {
		case domain.ReportFiled:
			if body.Code == code {
				open[id] = true
			}
		case domain.ReportDecided:
			delete(open, id)
		}
	}
	return likelyOpen{ids: open, mayLackNewest: len(recent) == recentForReports}, nil
}

// findAllOpen misses no report that was filed before the call. It gives ErrFinderBehind if it cannot be sure of that.
func (s *Service) findAllOpen(ctx context.Context, code domain.Code) (likelyOpen, error) {
	open, err := s.findOpenNow(ctx, code)
	if err != nil || !open.mayLackNewest {
		return open, err
	}
	head, err := s.store.Head(ctx)
	if err != nil {
		return likelyOpen{}, err
	}
	if current, err := s.config.Reports.AwaitPosition(ctx, head); err != nil || !current {
		return likelyOpen{}, cmp.Or(err, ErrFinderBehind)
	}
	return s.findOpenNow(ctx, code)
}

func (o likelyOpen) list() []domain.ReportID { return slices.Collect(maps.Keys(o.ids)) }

// loadOpen gives those of the reports that the log says are open, oldest first.
func (s *Service) loadOpen(ctx context.Context, ids []domain.ReportID) ([]domain.Report, error) {
	reports := make([]domain.Report, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(reportsAtOnce)
	for i, id := range ids {
		group.Go(func() (err error) {
			reports[i], err = s.loadReport(ctx, id)
			reports[i].Statement = "" // No decision needs it, and thousands of them are large.
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	reports = slices.DeleteFunc(reports, func(report domain.Report) bool { return report.Status != domain.ReportOpen })
	slices.SortFunc(reports, domain.Report.Compare)
	return reports, nil
}

func (s *Service) loadReport(ctx context.Context, id domain.ReportID) (domain.Report, error) {
	return eventstore.Load[domain.Report](ctx, s.store, eventstore.ReportStream(id))
}
