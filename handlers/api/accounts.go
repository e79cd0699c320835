package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/wire"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/queries"
)

type accountJSON struct {
	ID               domain.AccountID   `json:"id"`
	Name             domain.AccountName `json:"name"`
	Roles            []domain.Role      `json:"roles"`
	Tier             domain.Tier        `json:"tier"`
	CreatedAt        time.Time          `json:"createdAt"`
	Suspended        bool               `json:"suspended"`
	SuspensionReason domain.Reason      `json:"suspensionReason,omitempty"`
	Keys             []keyJSON          `json:"keys"`
	// Key is given once, when the account is made.
	Key domain.APIKey `json:"key,omitempty"`
	// Notice takes its place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}

type keyJSON struct {
	ID        domain.KeyID    `json:"id"`
	Label     domain.KeyLabel `json:"label"`
	CreatedAt time.Time       `json:"createdAt"`
	RevokedAt *time.Time      `json:"revokedAt"`
}

type newKeyJSON struct {
	ID  domain.KeyID  `json:"id"`
	Key domain.APIKey `json:"key,omitempty"`
	// Notice takes the key's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}

func showAccount(account domain.Account) accountJSON {
	keys := make([]keyJSON, len(account.Keys))
	for i, key := range account.Keys {
		keys[i] = keyJSON{ID: key.ID, Label: key.Label, CreatedAt: key.CreatedAt, RevokedAt: orNull(key.RevokedAt)}
	}
	return accountJSON{
		ID:               account.ID,
		Name:             account.Name,
		Roles:            account.Roles,
		Tier:             account.Tier,
		CreatedAt:        account.CreatedAt,
		Keys:             keys,
		Suspended:        account.Suspension != "",
		SuspensionReason: account.Suspension,
	}
}

func accountResponse(account domain.Account, err error) (response, error) {
	return response{status: http.StatusOK, body: showAccount(account)}, err
}

// accountChange finishes reading a body, and gives the account in the path.
func (r request) accountChange(body *object) (domain.AccountID, error) {
	if err := body.finish(); err != nil {
		return "", err
	}
	return r.account()
}

func (s *server) createAccount(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	input := wire.CreateAccount{
		Name: orZero(
			body.text("name"),
		),
		Roles:  orZero(body.texts("roles")),
		Tier:   orZero(body.text("tier")),
		Reason: r.reason(body),
	}
	if err := body.finish(); err != nil {
		return response{}, err
	}
	account, key, err := s.Commands.CreateAccount(ctx, r.key, input)
	if err != nil {
		return response{}, err
	}
	shown := showAccount(account)
	shown.Key = key
	if key == "" {
		shown.Notice = keyNotice(account.ID, account.Keys[0].ID)
	}
	return response{status: http.StatusCreated, body: shown}, nil
}

func (s *server) listAccounts(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Accounts(ctx, r.caller, paging)
	return listResponse(page, showAccount), err
}

func (s *server) getAccount(ctx context.Context, r request) (response, error) {
	id, err := r.account()
	if err != nil {
		return response{}, err
	}
	return accountResponse(s.Queries.Account(ctx, r.caller, id))
}

func (s *server) editAccount(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	input := wire.EditAccount{
		Name:   optional(body.text("name")),
		Roles:  optional(body.texts("roles")),
		Tier:   optional(body.text("tier")),
		Reason: r.reason(body),
	}
	id, err := r.accountChange(body)
	if err != nil {
		return response{}, err
	}
	return accountResponse(s.Commands.EditAccount(ctx, r.key, id, input))
}

func (s *server) addKey(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	label, reason := orZero(body.text("label")), r.reason(body)
	id, err := r.accountChange(body)
	if err != nil {
		return response{}, err
	}
	added, err := s.Commands.AddKey(ctx, r.key, id, label, reason)
	shown := newKeyJSON{ID: added.ID, Key: added.Key}
	if added.Key == "" {
		shown.Notice = keyNotice(id, added.ID)
	}
	return response{status: http.StatusCreated, body: shown}, err
}

func (s *server) revokeKey(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	reason := r.reason(body)
	id, err := r.accountChange(body)
	if err != nil {
		return response{}, err
	}
	return accountResponse(s.Commands.RevokeKey(ctx, r.key, id, domain.KeyID(mux.Vars(r.Request)["keyId"]), reason))
}

// judgeAccount serves a reviewer's command on an account.
func judgeAccount(
	command func(context.Context, domain.APIKey, domain.AccountID, string) (domain.Account, error),
) func(context.Context, request) (response, error) {
	return func(ctx context.Context, r request) (response, error) {
		body := r.body(maxBodyBytes)
		reason := r.reason(body)
		id, err := r.accountChange(body)
		if err != nil {
			return response{}, err
		}
		account, err := command(ctx, r.key, id, reason)
		return accountResponse(queries.VisibleAccount(r.caller, account), err)
	}
}

func (s *server) getQuota(ctx context.Context, r request) (response, error) {
	allowance, err := s.Queries.Allowance(ctx, r.caller)
	return response{status: http.StatusOK, body: allowance}, err
}
