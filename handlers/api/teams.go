package api

import (
	"context"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) createTeam(ctx context.Context, r request, input wire.NameTeam) (response, error) {
	team, err := s.Commands.CreateTeam(ctx, r.key, input)
	return createdResponse(wire.NewTeam(team, domain.TeamManager)), err
}

func (s *server) listTeams(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Teams(ctx, r.caller, paging)
	return listResponse(page, r.showTeam), err
}

func (r request) showTeam(team domain.Team) wire.Team {
	return wire.NewTeam(team, r.caller.Teams[team.ID])
}

func (s *server) getTeam(ctx context.Context, r request) (response, error) {
	id, err := params.Team(r.Request)
	if err != nil {
		return response{}, err
	}
	team, err := s.Queries.Team(ctx, r.caller, id)
	return okResponse(r.showTeam(team)), err
}

func (s *server) renameTeam(ctx context.Context, r request, input wire.NameTeam) (response, error) {
	id, err := params.Team(r.Request)
	if err != nil {
		return response{}, err
	}
	team, err := s.Commands.RenameTeam(ctx, r.key, id, input)
	return okResponse(r.showTeam(team)), err
}

func (s *server) listMembers(ctx context.Context, r request, paging queries.Paging) (response, error) {
	id, err := params.Team(r.Request)
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Members(ctx, r.caller, id, paging)
	return listResponse(page, wire.NewMember), err
}

func (s *server) setMember(ctx context.Context, r request, input wire.SetMember) (response, error) {
	team, account, err := r.member()
	if err != nil {
		return response{}, err
	}
	member, err := s.Commands.SetMember(ctx, r.key, team, account, input)
	return okResponse(wire.NewMember(member)), err
}

func (s *server) removeMember(ctx context.Context, r request, reason string) (response, error) {
	team, account, err := r.member()
	if err != nil {
		return response{}, err
	}
	member, err := s.Commands.RemoveMember(ctx, r.key, team, account, reason)
	return okResponse(wire.NewMember(member)), err
}

// member gives the team and the account named in the path, where "me" is the caller's.
func (r request) member() (domain.TeamID, domain.AccountID, error) {
	team, err := params.Team(r.Request)
	account, valid := domain.ParseAccountID(mux.Vars(r.Request)["accountId"])
	switch {
	case err != nil:
		return "", "", err
	case !valid:
		return "", "", domain.ErrAccountNotFound
	case account == "me":
		account = r.caller.Account
	}
	return team, account, nil
}
