package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ImportLink is a link as it stood in another shortener.
type ImportLink struct {
	// Code is empty to have one made. Occurrence then tells apart rows with the same URL:
	// it counts those before this one, so that a repeated import finds the same links.
	Code       string
	Occurrence int

	URL, Title           string
	Tags                 []string
	CreatedAt, ExpiresAt time.Time
	Clicks               int64
	// Protected means that it had a password. There are none here, so it arrives disabled.
	Permanent, Disabled, Protected, Deleted, Purged bool
	Blocks                                          []ImportBlock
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

// Import issues each link on its own, with its old code, times and state. It never changes one that exists, and is safe to repeat.
func (s *Service) Import(ctx context.Context, caller domain.Caller, options ImportOptions, inputs []ImportLink) ([]ImportResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	run := importRun{Service: s, op: newOperation(caller.Actor()), caller: caller, owner: caller.Account, dryRun: options.DryRun}
	var err error
	if run.reason, err = domain.ParseReason(options.Reason); err != nil {
		return nil, err
	}
	if options.Owner != "" && options.Owner != caller.Account {
		if err := caller.Require(domain.RoleAdmin); err != nil {
			return nil, err
		}
		if account, err := eventstore.LoadAccount(ctx, s.store, options.Owner); err != nil {
			return nil, err
		} else if !account.Exists() {
			return nil, domain.InvalidValue("owner", "names no account")
		}
		run.owner = options.Owner
	}
	return run.all(ctx, inputs), nil
}
