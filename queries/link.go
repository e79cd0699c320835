package queries

import (
	"context"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

// Link gives a link as it is now. It is read from the log, so it is never stale.
func (s *Service) Link(ctx context.Context, caller domain.Caller, code domain.Code) (domain.Link, error) {
	link, visible, err := s.readLink(ctx, caller, code)
	return withhold(link, visible), err
}

// LinkAt gives a link as it was at a time, counting events of that very instant.
// Before the link's first event, it gives audit.ErrNotYetCreated.
func (s *Service) LinkAt(
	ctx context.Context, caller domain.Caller, code domain.Code, at time.Time,
) (domain.Link, error) {
	_, visible, err := s.readLink(ctx, caller, code)
	if err != nil {
		return domain.Link{}, err
	}
	then, err := s.audit.LinkAt(ctx, code, at)
	return withhold(then, visible), err
}

// readLink reads a link that the caller may read, and says which private values the caller may see.
func (s *Service) readLink(
	ctx context.Context, caller domain.Caller, code domain.Code,
) (domain.Link, audit.Visibility, error) {
	link, err := eventstore.LoadLink(ctx, s.config.Log, code)
	if err == nil {
		err = caller.MayRead(link)
	}
	if err != nil {
		return domain.Link{}, audit.Visibility{}, err
	}
	return link, linkVisibility(caller, link), nil
}

// linkVisibility judges by the link as it is now, so that a purge also hides where the link led before.
func linkVisibility(caller domain.Caller, current domain.Link) audit.Visibility {
	return audit.Visibility{
		Destinations: caller.SeesDestinations(current),
		Notes:        caller.SeesNotes(current),
		Statements:   true, // The statements in a link's stream are its owner's own appeals.
		// An auditor takes a history to be whole, unless told otherwise.
		NamesWithheld: caller.Has(domain.RoleAuditor),
	}
}

// withhold blanks the private values of a link that are not visible.
func withhold(link domain.Link, visible audit.Visibility) domain.Link {
	if !visible.Destinations {
		link.URL = ""
	}
	if !visible.Notes {
		link.Blocks = slices.Clone(link.Blocks)
		for i := range link.Blocks {
			link.Blocks[i].Note = ""
		}
	}
	return link
}
