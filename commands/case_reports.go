package commands

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ReportFinder finds a link's reports. It may lag behind the log, and does not wait for it.
type ReportFinder interface {
	// OpenReportsOn gives a link's oldest open reports, and a position of the log up to which it has seen everything.
	OpenReportsOn(ctx context.Context, code domain.Code, limit int) ([]domain.ReportID, eventstore.Position, error)
}

// noReportsSeen is the finder of a service that has no read model.
type noReportsSeen struct{}

func (noReportsSeen) OpenReportsOn(context.Context, domain.Code, int) ([]domain.ReportID, eventstore.Position, error) {
	return nil, eventstore.Position{}, nil
}

// recentForReports is how much of the log is searched for what the finder has not seen. A takedown must not wait for a
// finder that is further behind, and no reviewer can have been shown the reports that are then missed.
const recentForReports = 500

// openReportIDs names reports on a link that are likely to be open.
func (s *Service) openReportIDs(ctx context.Context, code domain.Code, limit int) (map[domain.ReportID]bool, error) {
	found, seen, err := s.config.Reports.OpenReportsOn(ctx, code, limit)
	if err != nil {
		return nil, err
	}
	open := map[domain.ReportID]bool{}
	for _, id := range found {
		open[id] = true
	}
	recent, err := s.store.ReadAll(ctx, seen, recentForReports)
	if err != nil {
		return nil, err
	}
	for _, record := range recent {
		id, isReport := record.Stream.Report()
		if !isReport {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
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
	return open, nil
}

// openReports gives a link's open reports, oldest first, and at least as many as one decision can cover.
func (s *Service) openReports(ctx context.Context, code domain.Code) ([]domain.Report, error) {
	// The finder may still list all those of the decision before.
	ids, err := s.openReportIDs(ctx, code, 2*domain.MaxReportsDecided)
	if err != nil {
		return nil, err
	}
	return s.loadOpen(ctx, slices.Collect(maps.Keys(ids)))
}

// hasOpenReport is best effort: a report that is filed at the same moment is in another stream, and may be missed.
func (s *Service) hasOpenReport(ctx context.Context, code domain.Code) (bool, error) {
	ids, err := s.openReportIDs(ctx, code, recentForReports+1)
	return len(ids) > 0, err
}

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
