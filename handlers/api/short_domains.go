package api

import (
	"context"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) addShortDomain(ctx context.Context, r request, input wire.AddShortDomain) (response, error) {
	added, err := s.Commands.AddShortDomain(ctx, r.caller, input)
	if err != nil {
		return response{}, err
	}
	shown, err := s.readShortDomain(ctx, r, added.Name)
	return createdResponse(shown), err
}

func (s *server) editShortDomain(ctx context.Context, r request, input wire.EditShortDomain) (response, error) {
	if _, err := s.Commands.EditShortDomain(ctx, r.caller, params.ShortDomain(r.Request), input); err != nil {
		return response{}, err
	}
	return s.getShortDomain(ctx, r)
}

func (s *server) getShortDomain(ctx context.Context, r request) (response, error) {
	shown, err := s.readShortDomain(ctx, r, params.ShortDomain(r.Request))
	return okResponse(shown), err
}

func (s *server) listShortDomains(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.ShortDomains(ctx, r.caller, paging)
	return listResponse(page, showShortDomain), err
}

func (s *server) readShortDomain(
	ctx context.Context, r request, name domain.ShortDomainName,
) (wire.ShortDomain, error) {
	found, err := s.Queries.ShortDomain(ctx, r.caller, name)
	return showShortDomain(found), err
}

func showShortDomain(found queries.ShortDomain) wire.ShortDomain {
	shown := wire.NewShortDomain(found.ShortDomain, found.Prefix)
	shown.Accounts = found.Accounts
	shown.MayCreate = found.MayCreate
	return shown
}
