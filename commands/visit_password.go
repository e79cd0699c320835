package commands

import (
	"context"
	"errors"
	"net/netip"

	"linkledger/domain"
	"linkledger/eventstore"
)

// PasswordTries limits the wrong passwords of each address, and those for each link from all addresses.
type PasswordTries interface {
	// Check refuses a try that is known to be past a limit. It counts nothing and never waits.
	Check(address netip.Addr, link domain.LinkSeen) error
	// Take counts a try before it is judged, and refuses it if it is past a limit.
	Take(ctx context.Context, address netip.Addr, link domain.LinkSeen) error
	// GiveBack undoes Take, for a try that was not wrong.
	GiveBack(ctx context.Context, address netip.Addr, link domain.LinkSeen)
}

// Unlock judges a visitor's password, and refuses a wrong one with domain.ErrWrongPassword. It gives the link as the
// log had it with that password, so that an old destination is never shown for a new password, or the reverse.
func (v *Visits) Unlock(
	ctx context.Context, seen domain.LinkSeen, address netip.Addr, guess string,
) (domain.Link, error) {
	if err := v.tries.Check(address, seen); err != nil {
		return domain.Link{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, visitPatience)
	defer cancel()
	endAddressTurn, _, err := v.guessers.Lock(ctx, domain.NetworkOf(address))
	if err != nil {
		return domain.Link{}, err
	}
	defer endAddressTurn()
	endLinkTurn, _, err := v.guessed.Lock(ctx, seen.Code)
	if err != nil {
		return domain.Link{}, err
	}
	defer endLinkTurn()
	endOwnerTurn, _, err := v.guessedOwners.Lock(ctx, seen.Owner)
	if err != nil {
		return domain.Link{}, err
	}
	defer endOwnerTurn()

	if err := v.tries.Take(ctx, address, seen); err != nil {
		return domain.Link{}, err
	}
	link, err := v.judge(ctx, seen.Code, guess)
	if !errors.Is(err, domain.ErrWrongPassword) {
		v.tries.GiveBack(ctx, address, seen)
	}
	return link, err
}

func (v *Visits) judge(ctx context.Context, code domain.Code, guess string) (domain.Link, error) {
	link, err := v.loadIssued(ctx, code)
	if err != nil || !link.HasPassword {
		return link, err
	}
	isRight, err := v.cpu.matches(ctx, link.Password, guess)
	switch {
	case err != nil:
		return domain.Link{}, err
	case !isRight:
		return domain.Link{}, domain.ErrWrongPassword
	}
	// The wait for the CPU may have been long, and a block that came meanwhile must not wait for it.
	latest, err := v.loadIssued(ctx, code)
	if err == nil && latest.HasPassword && latest.Password != link.Password {
		return domain.Link{}, domain.ErrWrongPassword
	}
	return latest, err
}

func (v *Visits) loadIssued(ctx context.Context, code domain.Code) (domain.Link, error) {
	link, err := eventstore.LoadLink(ctx, v.service.store, code)
	if err == nil && !link.Exists() {
		err = domain.ErrLinkNotFound
	}
	return link, err
}
