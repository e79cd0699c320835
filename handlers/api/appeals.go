package api

import (
	"context"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) fileAppeal(ctx context.Context, r request, input wire.FileAppeal) (response, error) {
	change, err := r.change("")
	if err != nil {
		return response{}, err
	}
	filed, err := s.Commands.FileAppealAt(ctx, r.caller, change, wire.OrZero(input.BlockID), input.Statement)
	return createdResponse(wire.NewAppeal(filed.Appeal, s.showLink(filed.Link))), err
}

func (s *server) decideAppeal(ctx context.Context, r request, input wire.DecideAppeal) (response, error) {
	id := params.Appeal(r.Request)
	link, err := s.Commands.DecideAppeal(ctx, r.caller, id, input)
	appeal, _ := link.Appeal(id)
	return okResponse(wire.NewAppeal(appeal, s.showLink(link))), err
}

func (s *server) getAppeal(ctx context.Context, r request) (response, error) {
	found, err := s.Queries.Appeal(ctx, r.caller, params.Appeal(r.Request))
	return okResponse(s.showAppealCase(found)), err
}

func (s *server) listAppeals(ctx context.Context, r request, paging queries.Paging) (response, error) {
	filter := queries.AppealFilter{
		Status: domain.AppealStatus(r.parameter("status")),
		Owner:  r.parameter("owner"),
		Domain: r.parameter("domain"),
		Sweep:  r.parameter("sweep"),
	}
	page, err := s.Queries.Appeals(ctx, r.caller, filter, paging)
	return listResponse(page, s.showAppealCase), err
}

func (s *server) showAppealCase(found queries.AppealCase) wire.Appeal {
	shown := wire.NewAppeal(found.Appeal, s.showLink(found.Link))
	shown.History = wire.Map(found.History, showEntry)
	shown.Reports = wire.Map(found.Reports, showReport)
	return shown
}
