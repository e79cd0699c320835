package queries

import (
	"context"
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
	current, visible, err := s.readLink(ctx, caller, code)
	if err != nil {
		return domain.Link{}, err
	}
	then, err := s.audit.LinkAt(ctx, code, at)
	return withhold(then.AfterErasure(current.Erasure), visible), err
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
	return link, s.viewer(caller).linkVisibility(ctx, link), nil
}
