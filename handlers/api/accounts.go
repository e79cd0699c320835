package api

import (
	"context"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) createAccount(ctx context.Context, r request, input wire.CreateAccount) (response, error) {
	account, key, err := s.Commands.CreateAccount(ctx, r.key, input)
	if err != nil {
		return response{}, err
	}
	shown := wire.NewAccount(s.Queries.WithEmail(ctx, r.caller, account))
	shown.Key = key
	if key == "" {
		shown.Notice = keyNotice(account.ID, account.Keys[0].ID)
	}
	return createdResponse(shown), nil
}

func (s *server) listAccounts(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Accounts(ctx, r.caller, paging)
	return listResponse(page, wire.NewAccount), err
}

func (s *server) getAccount(ctx context.Context, r request) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	account, err := s.Queries.Account(ctx, r.caller, id)
	return okResponse(wire.NewAccount(account)), err
}

func (s *server) editAccount(ctx context.Context, r request, input wire.EditAccount) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	account, err := s.Commands.EditAccount(ctx, r.key, id, input)
	if err != nil {
		return response{}, err
	}
	return okResponse(wire.NewAccount(s.Queries.WithEmail(ctx, r.caller, account))), nil
}

func (s *server) addKey(ctx context.Context, r request, input wire.AddKey) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	added, err := s.Commands.AddKey(ctx, r.key, id, input.Label, input.Reason)
	shown := wire.AddedKey{ID: added.ID, Key: added.Key}
	if added.Key == "" {
		shown.Notice = keyNotice(id, added.ID)
	}
	return createdResponse(shown), err
}

func (s *server) revokeKey(ctx context.Context, r request, reason string) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	keyID := domain.KeyID(mux.Vars(r.Request)["keyId"])
	account, err := s.Commands.RevokeKey(ctx, r.key, id, keyID, reason)
	return okResponse(wire.NewAccount(account)), err
}

// moderateAccount makes the handler of a reviewer's command on an account.
func moderateAccount(
	command func(ctx context.Context, key domain.APIKey, id domain.AccountID, reason string) (domain.Account, error),
) handler {
	return withReason(func(ctx context.Context, r request, reason string) (response, error) {
		id, err := r.account()
		if err != nil {
			return response{}, err
		}
		account, err := command(ctx, r.key, id, reason)
		return okResponse(wire.NewAccount(queries.VisibleAccount(r.caller, account))), err
	})
}

func (s *server) getQuota(ctx context.Context, r request) (response, error) {
	allowance, err := s.Queries.Allowance(ctx, r.caller)
	return okResponse(allowance), err
}
