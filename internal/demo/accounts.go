package demo

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// A Key signs in to the sample account that has a role.
type Key struct {
	Role   domain.Role
	Secret domain.APIKey
}

type accountName string

const (
	owner       accountName = "Sample owner"
	secondOwner accountName = "Sample second owner"
	reviewer    accountName = "Sample reviewer"
	auditor     accountName = "Sample auditor"
	analyst     accountName = "Sample analyst"
	admin       accountName = "Sample admin"
)

// sampleAccounts are those that the admin opens.
var sampleAccounts = []struct {
	name accountName
	role domain.Role
}{
	{owner, domain.RoleOwner},
	{secondOwner, domain.RoleOwner},
	{reviewer, domain.RoleReviewer},
	{auditor, domain.RoleAuditor},
	{analyst, domain.RoleAnalyst},
}

func (s *seeder) openAccounts(ctx context.Context) error {
	const reason = "Sample: made for the demo"
	// The key is not saved, so that the CLI cannot take the demo for a real instance.
	adminKey, err := s.commands.SetUpAdmin(ctx, func(domain.APIKey) error { return nil })
	if err != nil {
		return err
	}
	rename := wire.EditAccount{Name: wire.Set(string(admin)), Reason: reason}
	if _, err := s.commands.EditAccount(ctx, adminKey, domain.AdminAccount, rename); err != nil {
		return err
	}
	s.callers[admin], err = s.commands.Authenticate(ctx, adminKey)
	if err != nil {
		return err
	}
	for _, account := range sampleAccounts {
		create := wire.CreateAccount{
			Name: string(account.name), Roles: []string{string(account.role)}, Reason: reason,
		}
		if account.name == owner {
			create.Email = "sample-owner@example.org"
		}
		_, key, err := s.commands.CreateAccount(ctx, adminKey, create)
		if err != nil {
			return err
		}
		if s.callers[account.name], err = s.commands.Authenticate(ctx, key); err != nil {
			return err
		}
		s.secrets[account.name] = key
		if account.name != secondOwner {
			s.keys = append(s.keys, Key{account.role, key})
		}
	}
	s.keys = append(s.keys, Key{domain.RoleAdmin, adminKey})
	return nil
}
