package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"linkledger/domain"
	"linkledger/wire"
)

// An ownerKind says what a name may mean.
type ownerKind string

const (
	anyOwner    ownerKind = ""
	accountOnly ownerKind = "account"
	teamOnly    ownerKind = "team"
	// heirOnly is any owner, as the one that is given links.
	heirOnly ownerKind = "heir"
)

// ownerID gives the ID of the account or team that a person typed. It asks the server unless the text is plainly an ID,
// or empty.
func (c client) ownerID(ctx context.Context, kind ownerKind, text string) (string, error) {
	if text == "" || domain.IsPlainlyID(text) || (kind == accountOnly && text == "me") {
		return text, nil
	}
	found, err := fetch[wire.FoundOwner](ctx, c, get("/owners", url.Values{"name": {text}, "kind": {string(kind)}}))
	refusal, refused := errors.AsType[*wire.Problem](err)
	if refused && refusal.Status == http.StatusUnprocessableEntity {
		return "", fmt.Errorf("%q: %w", text, err)
	}
	return string(found.ID), err
}

// runOnOwner is run, for a call whose path follows that of the account or team that a person typed.
func runOnOwner[T any](
	ctx context.Context, api client, kind ownerKind, text string, ask call, show func(terminal, T),
) error {
	path, err := api.ownerPath(ctx, kind, text)
	if err != nil {
		return err
	}
	ask.path = path + ask.path
	return run(ctx, api, ask, show)
}

func (c client) ownerPath(ctx context.Context, kind ownerKind, text string) (string, error) {
	if text == "" {
		return "", fmt.Errorf("the %s must not be empty", kind)
	}
	id, err := c.ownerID(ctx, kind, text)
	return "/" + string(kind) + "s/" + url.PathEscape(id), err
}
