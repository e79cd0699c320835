package queries

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ReportOutcome is all that the holder of a receipt may know of a report.
type ReportOutcome struct {
	ID       domain.ReportID
	Code     domain.Code
	Category domain.ReportCategory
	Status   domain.ReportStatus
	FiledAt  time.Time
	// DecidedAt is zero while the report is open.
	DecidedAt time.Time
}

// ReceiptOf gives the receipt of a report that has just been filed. It is for the reporter alone.
func (s *Service) ReceiptOf(report domain.Report) domain.Receipt {
	return s.config.Receipts.Of(report.ID)
}

// ReportOutcome answers anyone who has a report's receipt. It reads the log, so it is never stale.
func (s *Service) ReportOutcome(ctx context.Context, token domain.ReceiptToken) (ReportOutcome, error) {
	id, genuine := s.config.Receipts.Report(token)
	if !genuine {
		return ReportOutcome{}, domain.ErrReceiptNotFound
	}
	report, err := eventstore.Load[domain.Report](ctx, s.config.Log, eventstore.ReportStream(id))
	if err != nil {
		return ReportOutcome{}, err
	}
	if !report.Exists() {
		return ReportOutcome{}, domain.ErrReceiptNotFound
	}
	return ReportOutcome{
		ID:        report.ID,
		Code:      report.Code,
		Category:  report.Category.OrOther(),
		Status:    report.Status,
		FiledAt:   report.FiledAt,
		DecidedAt: report.DecidedAt,
	}, nil
}
