package commands

import (
	"cmp"
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// An ImportResult is the outcome of one link.
type ImportResult struct {
	Code domain.Code
	// URL is the imported destination, as it would be stored.
	URL domain.Destination
	// Existed means that the link was already there, and was left as it is.
	Existed bool
	// Notice says how a new link differs from its input, if it does.
	Notice string
	Err    error
}

// Import issues each link on its own, with its old code, times and state. It never changes one that exists, and is safe
// to repeat.
func (s *Service) Import(
	ctx context.Context, caller domain.Caller, options wire.ImportOptions, inputs []wire.ImportLink,
) ([]ImportResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	reason, err := domain.ParseReason(options.Reason)
	if err != nil {
		return nil, err
	}
	owner := cmp.Or(options.Owner, caller.Account.Owner())
	if err := s.checkImportOwner(ctx, caller, owner); err != nil {
		return nil, err
	}
	ours, err := s.latestAddresses(ctx)
	if err != nil {
		return nil, err
	}
	run := importRun{
		ours:        ours,
		Service:     s,
		op:          newOperation(caller.Actor()),
		caller:      caller,
		owner:       owner,
		reason:      reason,
		dryRun:      options.DryRun,
		ownerFaults: s.checkLinkOwners(ctx, caller, inputs),
	}
	return run.importAll(ctx, inputs), nil
}
