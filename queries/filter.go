package queries

import (
	"cmp"
	"context"

	"linkledger/domain"
)

// parseOwner reads a filter by owner: what FindOwner takes, or empty for any. What could be an ID need not exist.
func (s *Service) parseOwner(ctx context.Context, caller domain.Caller, field, text string) (domain.OwnerID, error) {
	if text == "" || domain.IsPlainlyID(text) {
		return domain.OwnerID(text), nil
	}
	if id, valid := domain.ParseOwnerID(text); valid {
		if found, err := s.ownersMeantBy(ctx, caller, text); err != nil || len(found) == 0 {
			return id, err
		}
	}
	return s.FindOwner(ctx, caller, field, text)
}

// parseDomain reads a filter by domain, which may be empty.
func parseDomain(text string) (domain.Domain, error) {
	if text == "" {
		return "", nil
	}
	return domain.ParseDomain("domain", text)
}

// visibleOwner narrows a filter by owner to the links that the caller may see.
// It reports false if the filter names an owner whose links the caller cannot see.
func visibleOwner(caller domain.Caller, wanted domain.OwnerID) (domain.OwnerID, bool) {
	if caller.SeesEveryLink() {
		return wanted, true
	}
	owner := cmp.Or(wanted, caller.Account.Owner())
	return owner, caller.ActsFor(owner, domain.TeamViewer)
}
