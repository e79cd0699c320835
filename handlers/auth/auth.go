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

// Admit stops reading the log for an address that keeps sending bad keys. Keys
// that are in use still work from there, since many clients may share one address.
func (g Gate) Admit(ctx context.Context, r *http.Request, key domain.APIKey) (domain.Caller, error) {
	if caller, known := g.Commands.Recognise(key); known {
		return caller, nil
	}
	address := g.Proxies.Address(r)
	if err := g.FailedKeys.Check(address); err != nil {
		return domain.Caller{}, err
	}
	caller, err := g.Commands.Authenticate(ctx, key)
	if errors.Is(err, domain.ErrBadKey) {
		err = cmp.Or(g.FailedKeys.Take(ctx, address), err)
	}
	return caller, err
}
