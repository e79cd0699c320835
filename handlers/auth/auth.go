// Package auth finds the caller behind a key, alike for the API and the console.
package auth

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/visitor"
)

// A Gate checks keys.
type Gate struct {
	Commands   *commands.Service
	Proxies    visitor.Proxies
	FailedKeys visitor.Limit
}

// Admit finds whose key this is, and tells an address that keeps sending bad ones to wait. The key is checked first,
// since many clients may share one address, and the failures of one must never shut out another.
func (g Gate) Admit(ctx context.Context, r *http.Request, key domain.APIKey) (domain.Caller, error) {
	caller, err := g.Commands.Authenticate(ctx, key)
	if errors.Is(err, domain.ErrBadKey) {
		err = cmp.Or(g.FailedKeys.Take(ctx, g.Proxies.Address(r)), err)
	}
	return caller, err
}
