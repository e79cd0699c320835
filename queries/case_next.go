package queries

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// nextCaseBatch is how many cases of a queue are read at once, in search of one that the caller can decide.
const nextCaseBatch = 25

// A QueuePlace is where a case stands in its queue. The zero place is before the first.
type QueuePlace struct {
	FiledAt time.Time
	// ID is that of the appeal, or of the link's oldest open report.
	ID string
}

// NextReportCase gives the next link after a place that has open reports for the caller, or "" if there is none.
func (s *Service) NextReportCase(
	ctx context.Context, caller domain.Caller, current domain.Code, after QueuePlace,
) (domain.Code, error) {
	if err := caller.MayReview(); err != nil {
		return "", err
	}
	list := func(cursor string) (dashboard.Page[domain.Report], error) {
		return s.config.Dashboard.ReportedLinks(ctx, domain.ReportOpen, cursor, nextCaseBatch)
	}
	next, err := nextInQueue(after, list, func(report domain.Report) (bool, error) {
		link, err := s.Link(ctx, caller, report.Code)
		return report.Code != current && caller.SeesNotes(link), err
	})
	return next.Code, err
}

// NextAppeal gives the next open appeal after a place that the caller can judge, or "" if there is none.
func (s *Service) NextAppeal(ctx context.Context, caller domain.Caller, after QueuePlace) (domain.AppealID, error) {
	if err := caller.MayReview(); err != nil {
		return "", err
	}
	list := func(cursor string) (dashboard.Page[domain.Appeal], error) {
		return s.config.Dashboard.Appeals(ctx, dashboard.AppealFilter{Status: domain.AppealOpen}, cursor, nextCaseBatch)
	}
	next, err := nextInQueue(after, list, func(appeal domain.Appeal) (bool, error) {
		code, _ := appeal.ID.Link()
		link, err := s.Link(ctx, caller, code)
		return string(appeal.ID) != after.ID && caller.JudgesAppealsOn(link), err
	})
	return next.ID, err
}

// nextInQueue gives the first wanted case after a place, or else the first of all. So the cases that a reviewer has
// passed over do not come straight back.
func nextInQueue[Case any](
	after QueuePlace, list func(cursor string) (dashboard.Page[Case], error), wanted func(Case) (bool, error),
) (none Case, err error) {
	starts := []string{""}
	if after.ID != "" {
		starts = []string{dashboard.QueueCursor(after.FiledAt, after.ID), ""}
	}
	for _, cursor := range starts {
		for more := true; more; more = cursor != "" {
			page, err := list(cursor)
			if err != nil {
				return none, err
			}
			for _, candidate := range page.Items {
				found, err := wanted(candidate)
				if err != nil {
					return none, err
				}
				if found {
					return candidate, nil
				}
			}
			cursor = page.Next
		}
	}
	return none, nil
}
