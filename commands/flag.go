package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Flag queues a scanner's finding for a person and, if the finding is enough, blocks the link. It does nothing if the
// link no longer has the destination that was scanned, and is safe to repeat: the same finding is queued, and
// blocks, once.
func (s *Service) Flag(
	ctx context.Context, code domain.Code, scanned domain.Destination, finding domain.Finding,
) error {
	link, err := eventstore.LoadLink(ctx, s.store, code)
	if err != nil || !link.LeadsTo(scanned) {
		return err
	}
	if finding.Blocks {
		// The report comes before the block, so on a full disk it needs the reserve too.
		ctx = eventstore.ForTakedown(ctx)
	}
	op := newOperation(domain.JobScan.Actor())
	filed := finding.Report(code)
	filed.DestinationRevision = &link.DestinationRevision
	fileOnce := func(report domain.Report) ([]domain.Event, error) {
		if report.Exists() {
			return nil, nil
		}
		return []domain.Event{filed}, nil
	}
	report, err := changeStream(ctx, s, op, eventstore.ReportStream(filed.ReportID), fileOnce)
	if err != nil || !finding.Blocks || report.Status == domain.ReportDismissed {
		return err
	}
	_, err = s.changeAsJob(ctx, op, code, func(link domain.Link, _ time.Time) []domain.Event {
		if !link.LeadsTo(scanned) {
			return nil
		}
		return link.Impose(finding.Block(code))
	})
	return err
}
