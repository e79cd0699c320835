package queries

import (
	"context"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/domain"
)

// Link gives a link as it is now. It is read from the log, so it is never stale.
func (s *Service) Link(ctx context.Context, caller domain.Caller, code domain.Code) (domain.Link, error) {
	history, visible, err := s.readHistory(ctx, caller, code)
	return withhold(history.Link, visible), err
}

// LinkAt gives a link as it was at a time, counting events of that very instant.
// Before the link's first event, it gives audit.ErrNotYetCreated.
func (s *Service) LinkAt(
	ctx context.Context, caller domain.Caller, code domain.Code, at time.Time,
) (domain.Link, error) {
	history, visible, err := s.readHistory(ctx, caller, code)
	if err != nil {
		return domain.Link{}, err
	}
	then, err := history.At(at)
	return withhold(then, visible), err
}

// readHistory reads the events of a link that the caller may read, and says which private values the caller may see.
func (s *Service) readHistory(
	ctx context.Context, caller domain.Caller, code domain.Code,
) (audit.History, audit.Visibility, error) {
	history, err := s.audit.History(ctx, code)
	if err == nil {
		err = caller.MayRead(history.Link)
	}
	if err != nil {
		return audit.History{}, audit.Visibility{}, err
	}
	return history, linkVisibility(caller, history.Link), nil
}

// linkVisibility judges by the link as it is now, so that a purge also hides where the link led before.
func linkVisibility(caller domain.Caller, current domain.Link) audit.Visibility {
	return audit.Visibility{
		Destinations: caller.SeesDestinations(current),
		Notes:        caller.SeesNotes(current),
		Statements:   true, // The statements in a link's stream are its owner's own appeals.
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
