package console

import (
	"context"
	"net/url"

	"linkledger/wire"

	"linkledger/domain"
)

func (s *server) showAccounts(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Accounts(ctx, r.caller, r.paging(2*pageSize))
	return page{
		view: "accounts", Title: "Accounts", Section: "/accounts", Stale: found.Stale, Data: found,
		forms: formValues{"account": {"roles": {string(domain.RoleOwner)}, "tier": {string(domain.DefaultTier)}}},
	}, err
}

func accountPath(id domain.AccountID) string { return "/accounts/" + string(id) }

func (s *server) createAccount(ctx context.Context, r *request) (reply, error) {
	input := wire.CreateAccount{
		Name: r.form.get("name"), Roles: r.form.list("roles"), Tier: r.form.get("tier"), Email: r.form.get("email"),
	}
	account, key, err := s.Commands.CreateAccount(ctx, r.Key, input)
	opened := notice{Text: "The account is open.", Key: key}
	return redirect{path: accountPath(account.ID), notice: opened, onRepeat: keyShownOnce}, err
}

const keyShownOnce = "A key is shown only once. If you did not get it, add another key below and revoke that one."

// accountFields gives an account as its edit form holds it.
func accountFields(account domain.Account) url.Values {
	fields := url.Values{"name": {string(account.Name)}, "tier": {string(account.Tier)}}
	for _, role := range account.Roles {
		fields.Add("roles", string(role))
	}
	if account.Email != nil {
		fields.Set("email", string(*account.Email))
	}
	return fields
}

func (s *server) showAccount(ctx context.Context, r *request, id domain.AccountID) (reply, error) {
	account, err := s.Queries.Account(ctx, r.caller, id)
	return page{
		view: "account", Title: string(account.Name), Section: "/accounts", Data: account,
		forms: formValues{"account": withShown(accountFields(account))}, subjects: []subject{accountSubject(account)},
	}, err
}

// changeAccount serves every form on an account's page.
func (s *server) changeAccount(ctx context.Context, r *request, id domain.AccountID) (reply, error) {
	reason := r.form.get("reason")
	var text string
	var err error
	switch r.form.action() {
	case "edit":
		_, err = s.Commands.EditAccount(ctx, r.Key, id, wire.EditAccount{
			Name:  ifChanged(r.form, "name", r.form.get("name")),
			Roles: ifChanged(r.form, "roles", r.form.list("roles")),
			Tier:  ifChanged(r.form, "tier", r.form.get("tier")),
			Email: ifChanged(r.form, "email", r.form.get("email")),
		})
		text = "Your changes are saved."
	case "add-key":
		added, err := s.Commands.AddKey(ctx, r.Key, id, r.form.get("label"), reason)
		newKey := notice{Text: "The key is added.", Key: added.Key}
		return redirect{path: accountPath(id), notice: newKey, onRepeat: keyShownOnce}, err
	case "revoke":
		_, err = s.Commands.RevokeKey(ctx, r.Key, id, domain.KeyID(r.form.get("key")), reason)
		text = "The key is revoked, and anyone signed in with it is signed out."
	case "suspend":
		_, err = s.Commands.Suspend(ctx, r.Key, id, reason)
		text = "The account is suspended."
	case "reinstate":
		_, err = s.Commands.Reinstate(ctx, r.Key, id, reason)
		text = "The account is reinstated."
	default:
		err = errUnknownAction
	}
	return done(accountPath(id), text), err
}
