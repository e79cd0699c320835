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

func (s *server) listLinkReports(ctx context.Context, r request, paging queries.Paging) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	wanted := queries.ReportPage{Status: domain.ReportStatus(r.parameter("status")), Paging: paging}
	page, err := s.Queries.ReportsOn(ctx, r.caller, code, wanted)
	return listResponse(page, showReport), err
}

func (s *server) getReport(ctx context.Context, r request) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	report, err := s.Queries.Report(ctx, r.caller, id)
	return okResponse(showReport(report)), err
}

// outcomeVerbs are other spellings of the outcomes.
var outcomeVerbs = map[string]domain.ReportStatus{"block": domain.ReportBlocked, "dismiss": domain.ReportDismissed}

func (s *server) decideReport(ctx context.Context, r request, input wire.DecideReport) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	decision, err := s.Commands.DecideReport(ctx, r.caller, id, commands.DecideReport{
		Outcome:   cmp.Or(string(outcomeVerbs[input.Outcome]), input.Outcome),
		Reason:    input.Reason,
		BlockLink: commands.BlockLink{Ground: wire.OrZero(input.Ground), Note: wire.OrZero(input.Note)},
		Revision:  input.Revision,
		All:       input.All,
		Through:   input.Through,
	})
	shown := wire.NewReport(decision.Report)
	shown.Decided = &decision.Decided
	shown.StillOpen = decision.StillOpen
	return okResponse(shown), err
}

func (s *server) eraseContact(ctx context.Context, r request, reason string) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	report, err := s.Commands.EraseContact(ctx, r.caller, id, reason)
	return okResponse(wire.NewReport(report)), err
}

func (s *server) showReportCase(found queries.ReportCase) wire.ReportCase {
	return wire.ReportCase{
		ID:           found.Reports[0].ID,
		Code:         found.Link.Code,
		Link:         s.showLink(found.Link),
		Reports:      wire.Map(found.Reports, showReport),
		ReportCount:  found.Lists[0].Total,
		LastReportID: found.Lists[0].Newest,
	}
}

func showReport(report queries.Report) wire.Report {
	shown := wire.NewReport(report.Report)
	shown.Contact = report.Contact
	shown.URL = report.URL
	shown.Destinations = domain.URLsOf(report.Leads)
	shown.DestinationsErased = report.LeadsErased
	shown.LinkRevision = &report.LinkRevision
	shown.DecidedByName = report.DeciderName
	return shown
}
