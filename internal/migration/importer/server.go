package importer

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/wire"
)

// A Server is where links go. An error that is a *wire.Problem with status 429 or 503, or that wraps ErrUnreachable,
// makes the job wait and ask again.
type Server interface {
	// Import gives one result for each link, in order.
	Import(ctx context.Context, request wire.Import) ([]wire.ImportResult, error)
	// Allowance gives what is left of the caller's quota.
	Allowance(ctx context.Context) (domain.Allowance, error)
	// Caller gives the account that is importing, and its roles.
	Caller(ctx context.Context) (domain.Caller, error)
	HasOwner(ctx context.Context, id domain.OwnerID) (bool, error)
	// Visit counts no click, and takes none of a limited link's visits.
	Visit(ctx context.Context, code domain.Code) (Visit, error)
}

// A Visit is what a visitor to a link would get.
type Visit struct {
	Status   int
	Location string
}

// ErrUnreachable is what a Server wraps when it gave no answer, but may yet.
var ErrUnreachable = errors.New("the server did not answer")
