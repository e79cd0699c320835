package commands

import (
	"context"
	"errors"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// BeginSession names a new session. It records nothing, but the sign-out will, and that must never be refused.
// So it is sign-ins that are limited.
func (s *Service) BeginSession(ctx context.Context, caller domain.Caller) (domain.SessionID, error) {
	id := domain.SessionID(randomHex(16))
	if strings.HasPrefix(string(caller.Key), domain.SessionKeyPrefix) {
		return id, nil // SignOn has counted it.
	}
	return id, s.config.ChangeLimits.TakeSignIn(ctx, caller)
}

// ResumeSession finds whose session this is, unless it was signed out or its key no longer works.
// It asks the log each time, so a sign-out holds in every process at once, and needs no other store.
func (s *Service) ResumeSession(ctx context.Context, id domain.SessionID, key domain.APIKey) (domain.Caller, error) {
	caller, err := s.Authenticate(ctx, key)
	if err != nil {
		return domain.Caller{}, err
	}
	session, err := eventstore.Load[domain.Session](ctx, s.store, eventstore.SessionStream(id))
	if err != nil {
		return domain.Caller{}, err
	}
	if session.Ended {
		return domain.Caller{}, domain.ErrSessionEnded
	}
	return caller, nil
}

// EndSession signs a session out. It is safe to repeat. One whose key no longer works has ended already.
func (s *Service) EndSession(ctx context.Context, id domain.SessionID, key domain.APIKey) error {
	caller, err := s.Authenticate(ctx, key)
	if errors.Is(err, domain.ErrBadKey) {
		return nil
	}
	if err != nil {
		return err
	}
	end := func(session domain.Session) ([]domain.Event, error) { return session.End(), nil }
	_, err = changeStream(withoutRequest(ctx), s, newOperation(caller.Actor()), eventstore.SessionStream(id), end)
	return err
}
