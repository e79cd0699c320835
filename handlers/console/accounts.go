package console

import (
	"context"
	"net/url"

	"linkledger/domain"
	"linkledger/wire"
)

func (s *server) showAccounts(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Accounts(ctx, r.caller, r.parameter("q"), r.paging(2*pageSize))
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

type accountData struct {
	domain.Account
	Memberships []domain.Team
	// Heir is the name of whoever got its links, or is getting them.
	Heir string
}

func (s *server) showAccount(ctx context.Context, r *request, id domain.AccountID) (reply, error) {
	account, err := s.Queries.Account(ctx, r.caller, id)
	if err != nil {
		return nil, err
	}
	data := accountData{Account: account, Heir: s.ownerName(ctx, account.Transfer.To)}
	data.Memberships, err = s.Queries.TeamsOf(ctx, r.caller, account)
	shown := page{
		view: "account", Title: string(account.Name), Section: "/accounts", Data: data,
		forms: formValues{"account": withShown(accountFields(account))}, subjects: []subject{accountSubject(account)},
	}
	if id == r.caller.Account {
		shown.Section = accountPath(id)
	}
	return shown, err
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
		return s.addKey(ctx, r, id)
	case "deactivate", "transfer":
		return s.offboard(ctx, r, id)
	case "hold", "release":
		return s.changeAccountHold(ctx, r, id, accountPath(id))
	case "reactivate":
		_, err = s.Commands.Reactivate(ctx, r.Key, id, reason)
		text = "The account is reactivated. Its old keys stay revoked."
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

func (s *server) addKey(ctx context.Context, r *request, id domain.AccountID) (reply, error) {
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	input := wire.AddKey{Label: r.form.get("label"), Scopes: r.form.list("scopes"), ExpiresAt: expiry}
	added, err := s.Commands.AddKey(ctx, r.Key, id, input)
	newKey := notice{Text: "The key is added.", Key: added.Key}
	return redirect{path: accountPath(id), notice: newKey, onRepeat: keyShownOnce}, err
}

// offboard ends an account's access, gives its links away, or does both.
func (s *server) offboard(ctx context.Context, r *request, id domain.AccountID) (reply, error) {
	heir, err := s.typedHeir(ctx, r, "to")
	if err != nil {
		return nil, err
	}
	var account domain.Account
	var text string
	if reason := r.form.get("reason"); r.form.action() == "deactivate" {
		account, err = s.Commands.Deactivate(ctx, r.Key, id, wire.Deactivate{Reason: reason, To: string(heir)})
		text = "The account's access has ended. "
	} else {
		account, err = s.Commands.TransferAccount(ctx, r.Key, id, wire.Transfer{Reason: reason, To: string(heir)})
	}
	switch {
	case heir == "":
		text += "It keeps its links, which go on working."
	case account.Transfer.Running():
		text += "Its links are being given to " + s.ownerName(ctx, heir) + "."
	default:
		text += "Its links now belong to " + s.ownerName(ctx, heir) + "."
	}
	return done(accountPath(id), text), err
}
