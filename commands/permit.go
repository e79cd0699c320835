package commands

import (
	"context"

	"linkledger/domain"
)

// permit checks that the caller has the role that a command needs, parses the reason, and begins the operation.
func permit(caller domain.Caller, role domain.Role, reason string) (operation, domain.Reason, error) {
	if err := caller.Require(role); err != nil {
		return operation{}, "", err
	}
	parsed, err := domain.ParseReason(reason)
	return newOperation(caller.Actor()), parsed, err
}

// permitKey is permit for the commands that change accounts and keys. It checks the caller's key against the log,
// because a revoked key must not be able to make another while a cache still knows it.
func (s *Service) permitKey(
	ctx context.Context, key domain.APIKey, role domain.Role, reasonText string,
) (domain.Caller, domain.Reason, error) {
	caller, err := s.authenticateFromLog(ctx, key)
	if err != nil {
		return domain.Caller{}, "", err
	}
	_, reason, err := permit(caller, role, reasonText)
	return caller, reason, err
}
