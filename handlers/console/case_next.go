package console

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/queries"
)

// A queuedCase is one that could be opened next.
type queuedCase struct {
	path  string
	filed time.Time
}

// caseAfter gives the path of the first case that was filed at or after a time, or else of the oldest. So the cases
// that a reviewer has passed over do not come straight back.
func caseAfter(cases []queuedCase, filed time.Time) string {
	if len(cases) == 0 {
		return ""
	}
	later := slices.IndexFunc(cases, func(c queuedCase) bool { return !c.filed.Before(filed) })
	return cases[max(0, later)].path
}

func (s *server) nextReportCase(ctx context.Context, r *request, current domain.Code, filed time.Time) (string, error) {
	queue, err := s.Queries.Reports(ctx, r.caller, domain.ReportOpen, queries.Paging{Limit: pageSize})
	var cases []queuedCase
	for _, c := range queue.Items {
		if c.Link.Code != current {
			cases = append(cases, queuedCase{"/reports/" + string(c.Link.Code), c.Reports[0].FiledAt})
		}
	}
	return caseAfter(cases, filed), err
}

func (s *server) nextAppealCase(
	ctx context.Context, r *request, current domain.AppealID, filed time.Time,
) (string, error) {
	open := queries.AppealFilter{Status: domain.AppealOpen}
	queue, err := s.Queries.Appeals(ctx, r.caller, open, queries.Paging{Limit: pageSize})
	var cases []queuedCase
	for _, c := range queue.Items {
		if c.Appeal.ID != current && c.Appeal.Status == domain.AppealOpen && r.caller.JudgesAppealsOn(c.Link) {
			cases = append(cases, queuedCase{"/appeals/" + string(c.Appeal.ID), c.Appeal.FiledAt})
		}
	}
	return caseAfter(cases, filed), err
}
