package commands

import (
	"context"

	"linkledger/domain"
)

// A permission refuses a caller who may not run a command. It is one of the May methods of domain.Caller.
type permission func(domain.Caller) error

// permit checks that the caller may run a command, parses the reason, and begins the operation.
func permit(caller domain.Caller, may permission, reason string) (operation, domain.Reason, error) {
	if err := may(caller); err != nil {
		return operation{}, "", err
	}
	parsed, err := domain.ParseReason(reason)
	return newOperation(caller.Actor()), parsed, err
}

// permitKey is permit for the commands that change accounts and keys. It checks the caller's key against the log,
// because a revoked key must not be able to make another while a cache still knows it.
func (s *Service) permitKey(
	ctx context.Context, key domain.APIKey, may permission, reasonText string,
) (domain.Caller, domain.Reason, error) {
	caller, err := s.authenticateFromLog(ctx, key)
	if err != nil {
		return domain.Caller{}, "", err
	}
	_, reason, err := permit(caller, may, reasonText)
	return caller, reason, err
}

// CheckAdminKey refuses any key but an admin's. It is for work that begins outside the log, before its command runs.
func (s *Service) CheckAdminKey(ctx context.Context, key domain.APIKey) error {
	_, _, err := s.permitKey(ctx, key, domain.Caller.MayAdminister, "")
	return err
}
