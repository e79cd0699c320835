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
	shown := wire.NewAccount(s.Queries.ShowAccount(ctx, r.caller, account))
	shown.Key = key
	if key == "" {
		shown.Notice = keyNotice(account.ID, account.Keys[0].ID)
	}
	return createdResponse(shown), nil
}

func (s *server) listAccounts(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Accounts(ctx, r.caller, r.parameter("q"), paging)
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

// An accountCommand changes the account with an ID, as the holder of a key.
type accountCommand[Input any] func(context.Context, domain.APIKey, domain.AccountID, Input) (domain.Account, error)

// changeAccount makes the handler of a command on the account in the path, whose body is one of wire's requests.
func changeAccount[Input any](s *server, command accountCommand[Input]) handler {
	return withBody(func(ctx context.Context, r request, input Input) (response, error) {
		id, err := r.account()
		if err != nil {
			return response{}, err
		}
		account, err := command(ctx, r.key, id, input)
		if err != nil {
			return response{}, err
		}
		return okResponse(wire.NewAccount(s.Queries.ShowAccount(ctx, r.caller, account))), nil
	})
}

func (s *server) addKey(ctx context.Context, r request, input wire.AddKey) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	added, err := s.Commands.AddKey(ctx, r.key, id, input)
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
	return okResponse(wire.NewAccount(s.Queries.ShowAccount(ctx, r.caller, account))), err
}

// changeStanding is changeAccount for a command that takes only a reason.
func (s *server) changeStanding(command accountCommand[string]) handler {
	return changeAccount(s, func(
		ctx context.Context, key domain.APIKey, id domain.AccountID, input wire.Reason,
	) (domain.Account, error) {
		return command(ctx, key, id, input.Reason)
	})
}

// findOwner lets a client turn a name into the ID that paths and bodies take.
func (s *server) findOwner(ctx context.Context, r request) (response, error) {
	name := r.parameter("name")
	switch r.parameter("kind") {
	case "":
		id, err := s.Queries.FindOwner(ctx, r.caller, "name", name)
		return okResponse(wire.FoundOwner{ID: id}), err
	case "account":
		id, err := s.Queries.FindAccount(ctx, r.caller, "name", name)
		return okResponse(wire.FoundOwner{ID: id.Owner()}), err
	case "heir":
		heir, err := s.Queries.FindHeir(ctx, r.caller, "name", name)
		return okResponse(wire.FoundOwner{ID: heir.ID}), err
	case "team":
		id, err := s.Queries.FindTeam(ctx, r.caller, "name", name)
		return okResponse(wire.FoundOwner{ID: id.Owner()}), err
	}
	return response{}, domain.InvalidValue("kind", "must be account, team or heir, or be left out")
}

func (s *server) getQuota(ctx context.Context, r request) (response, error) {
	allowance, err := s.Queries.Allowance(ctx, r.caller)
	return okResponse(allowance), err
}
