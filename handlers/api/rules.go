package api

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) addRule(ctx context.Context, r request, input wire.AddRule) (response, error) {
	rule, err := s.Commands.AddRule(ctx, r.caller, input.Domain, input.URLPrefix, input.Reason)
	return createdResponse(wire.NewRule(rule)), err
}

func (s *server) listRules(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Rules(ctx, r.caller, paging)
	return listResponse(page, wire.NewRule), err
}

func (s *server) removeRule(ctx context.Context, r request, reason string) (response, error) {
	rule, err := s.Commands.RemoveRule(ctx, r.caller, domain.RuleID(r.id()), reason)
	return okResponse(wire.NewRule(rule)), err
}
