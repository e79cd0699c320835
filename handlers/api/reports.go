package api

import (
	"cmp"
	"context"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) listReports(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Reports(ctx, r.caller, domain.ReportStatus(r.parameter("status")), paging)
	return listResponse(page, s.showReportCase), err
}

// outcomeVerbs are other spellings of the outcomes.
var outcomeVerbs = map[string]domain.ReportStatus{"block": domain.ReportBlocked, "dismiss": domain.ReportDismissed}

func (s *server) decideReport(ctx context.Context, r request, input wire.DecideReport) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	var others []domain.ReportID
	if input.All {
		others, err = s.Queries.OpenReportsBeside(ctx, r.caller, id)
		if err != nil {
			return response{}, err
		}
	}
	report, err := s.Commands.DecideReport(ctx, r.caller, id, others, commands.DecideReport{
		Outcome:   cmp.Or(string(outcomeVerbs[input.Outcome]), input.Outcome),
		Reason:    input.Reason,
		BlockLink: commands.BlockLink{Ground: orZero(input.Ground), Note: orZero(input.Note)},
	})
	return okResponse(wire.NewReport(report, "")), err
}

func (s *server) eraseContact(ctx context.Context, r request, reason string) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	report, err := s.Commands.EraseContact(ctx, r.caller, id, reason)
	return okResponse(wire.NewReport(report, "")), err
}

func (s *server) showReportCase(found queries.ReportCase) wire.ReportCase {
	return wire.ReportCase{
		ID:      found.Reports[0].ID,
		Code:    found.Link.Code,
		Link:    s.showLink(found.Link),
		Reports: wire.Map(found.Reports, showReport),
	}
}

func showReport(report queries.Report) wire.Report {
	return wire.NewReport(report.Report, report.Contact)
}
