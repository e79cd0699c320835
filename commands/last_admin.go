package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An AdminFinder finds the accounts that have the admin role. It may lag behind the log.
type AdminFinder interface {
	// Admins also gives a position of the log up to which it has seen everything.
	Admins(ctx context.Context) ([]domain.AccountID, eventstore.Position, error)
}

// confirmAnotherAdmin comes between deciding that an account stops being a working admin and recording it.
//
// Reading another admin's stream would not be enough: two admins could each see the other and both leave. So it
// writes to that stream. If the other admin was about to leave too, its append now conflicts and is decided again,
// and it must then write to a third admin's stream, or to the leaving one's, whose append conflicts in turn.
// Nothing is locked, so a crash at any point holds nobody up.
func (s *Service) confirmAnotherAdmin(ctx context.Context, op operation, leaving domain.AccountID) error {
	if s.config.AdminKey != "" {
		// It acts for the admin account, which can neither lose its role nor be suspended.
		return nil
	}
	// Most often the caller is that other admin, and no list is needed.
	likely := []domain.AccountID{domain.AccountID(op.actor.ID), domain.AdminAccount}
	if confirmed, err := s.confirmOneOf(ctx, op, likely, leaving); confirmed || err != nil {
		return err
	}
	known, seen, err := s.config.Admins.Admins(ctx)
	if err != nil {
		return err
	}
	if confirmed, err := s.confirmOneOf(ctx, op, known, leaving); confirmed || err != nil {
		return err
	}
	recent, err := s.recordsAfter(ctx, seen)
	if err != nil {
		return err
	}
	var changed []domain.AccountID
	for _, record := range recent {
		if id, isAccount := record.Stream.Account(); isAccount {
			changed = append(changed, id)
		}
	}
	if confirmed, err := s.confirmOneOf(ctx, op, changed, leaving); confirmed || err != nil {
		return err
	}
	return domain.ErrLastAdmin
}

// confirmOneOf writes to the stream of the first candidate that is a working admin, and reports whether there was one.
func (s *Service) confirmOneOf(
	ctx context.Context, op operation, candidates []domain.AccountID, leaving domain.AccountID,
) (bool, error) {
	ruledOut := map[domain.AccountID]bool{leaving: true}
	for _, id := range candidates {
		if ruledOut[id] {
			continue
		}
		account, err := eventstore.LoadAccount(ctx, s.store, id)
		if err != nil {
			return false, err
		}
		if account.IsWorkingAdmin() {
			_, err := record(ctx, s, op, account, write{
				stream: eventstore.AccountStream(id),
				after:  account.Revision,
				at:     s.now(account.UpdatedAt),
				events: []domain.Event{domain.AdminConfirmed{Leaving: leaving}},
			})
			return err == nil, err
		}
		ruledOut[id] = true
	}
	return false, nil
}
