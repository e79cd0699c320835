package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// HoldLink keeps a link from being purged or erased. The change's reason is kept as a private note.
func (s *Service) HoldLink(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	hold := func(link domain.Link, note domain.Note) ([]domain.Event, error) {
		return link.Hold(domain.HoldPlaced{By: caller.Account, Note: note})
	}
	link, err := s.changeLinkHolds(ctx, caller, change, hold)
	if err != nil {
		return link, err
	}
	return link, s.stopHeldErasures(ctx, newOperation(caller.Actor()))
}

// ReleaseLink ends a hold on a link: that of placedBy, or if that is empty the caller's own, or for an admin the only
// one.
func (s *Service) ReleaseLink(
	ctx context.Context, caller domain.Caller, change Change, placedBy domain.AccountID,
) (domain.Link, error) {
	return s.changeLinkHolds(ctx, caller, change, func(link domain.Link, note domain.Note) ([]domain.Event, error) {
		return link.Release(caller, placedBy, note)
	})
}

func (s *Service) changeLinkHolds(
	ctx context.Context, caller domain.Caller, change Change,
	decide func(domain.Link, domain.Note) ([]domain.Event, error),
) (domain.Link, error) {
	reason := change.Reason
	change.Reason = ""
	withNote := func(link domain.Link, _ domain.Reason, _ time.Time) ([]domain.Event, error) {
		note, err := domain.ParseHoldReason(reason)
		if err != nil {
			return nil, err
		}
		return decide(link, note)
	}
	return s.changeAsReviewer(ctx, caller, change, withNote)
}

// HoldAccount keeps all of an account's own links from being purged or erased. The reason is kept as a private note.
func (s *Service) HoldAccount(
	ctx context.Context, key domain.APIKey, id domain.AccountID, reason string,
) (domain.Account, error) {
	caller, _, err := s.permitKey(ctx, key, domain.Caller.MayModerate, "")
	if err != nil {
		return domain.Account{}, err
	}
	hold := func(account domain.Account, by domain.Caller, _ domain.Reason) ([]domain.Event, error) {
		note, err := domain.ParseHoldReason(reason)
		if err != nil {
			return nil, err
		}
		return account.Hold(domain.HoldPlaced{By: by.Account, Note: note})
	}
	account, err := s.changeAccountAs(ctx, key, domain.Caller.MayModerate, id, "", hold)
	if err != nil {
		return account, err
	}
	return account, s.stopHeldErasures(ctx, newOperation(caller.Actor()))
}

// ReleaseAccount is ReleaseLink for an account.
func (s *Service) ReleaseAccount(
	ctx context.Context, key domain.APIKey, id domain.AccountID, reason string, placedBy domain.AccountID,
) (domain.Account, error) {
	release := func(account domain.Account, by domain.Caller, _ domain.Reason) ([]domain.Event, error) {
		note, err := domain.ParseHoldReason(reason)
		if err != nil {
			return nil, err
		}
		return account.Release(by, placedBy, note)
	}
	return s.changeAccountAs(ctx, key, domain.Caller.MayModerate, id, "", release)
}

// checkErasable is erasure.CheckErasable for the link as it is now.
func (s *Service) checkErasable(ctx context.Context, code domain.Code) error {
	link, err := eventstore.LoadLink(ctx, s.store, code)
	if err != nil {
		return err
	}
	return erasure.CheckErasable(ctx, s.store, link)
}

// checkNotHeld is erasure.CheckNotHeld for the link as it is now.
func (s *Service) checkNotHeld(ctx context.Context, code domain.Code) error {
	link, err := eventstore.LoadLink(ctx, s.store, code)
	if err != nil {
		return err
	}
	return erasure.CheckNotHeld(ctx, s.store, link)
}
