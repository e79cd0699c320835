package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// ImportLink is a link as it stood in another shortener.
type ImportLink struct {
	// Code is empty to have one made. Occurrence then tells apart rows with the same URL:
	// it counts those before this one, so that a repeated import finds the same links.
	Code       string
	Occurrence int
	// Owner, unless empty, gets this link in place of the import's owner. Only an admin may name another account.
	Owner domain.AccountID

	URL, Title           string
	Tags                 []string
	CreatedAt, ExpiresAt time.Time
	Clicks               int64
	// Protected means that it had a password. There are none here, so it arrives disabled.
	Permanent, Disabled, Protected, Deleted, Purged bool
	// Restrictions are names of domain.Restriction. With any, it arrives disabled too.
	Restrictions []string
	Blocks       []ImportBlock
}

// An ImportBlock is one reason for which a link was banned.
type ImportBlock struct {
	Reason, Ground string
}

// ImportOptions hold for every link of an import.
type ImportOptions struct {
	// Owner is the account that gets the links, if that is not the caller. Only an admin may name another.
	Owner  domain.AccountID
	Reason string
	// DryRun judges each link as if it were the only one and there were no quota, and records nothing.
	DryRun bool
}

// An ImportResult is the outcome of one link.
type ImportResult struct {
	Code domain.Code
	// URL is the imported destination, as it would be stored.
	URL domain.Destination
	// Existed means that the link was already there, and was left as it is.
	Existed bool
	Err     error
}

// Import issues each link on its own, with its old code, times and state. It never changes one that exists, and is safe
// to repeat.
func (s *Service) Import(
	ctx context.Context, caller domain.Caller, options ImportOptions, inputs []ImportLink,
) ([]ImportResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	run := importRun{
		Service: s,
		op:      newOperation(caller.Actor()),
		caller:  caller,
		owner:   caller.Account,
		dryRun:  options.DryRun,
	}
	var err error
	if run.reason, err = domain.ParseReason(options.Reason); err != nil {
		return nil, err
	}
	if options.Owner != "" {
		if err := s.checkImportOwner(ctx, caller, options.Owner); err != nil {
			return nil, err
		}
		run.owner = options.Owner
	}
	run.ownerFaults = s.checkLinkOwners(ctx, caller, inputs)
	return run.all(ctx, inputs), nil
}
