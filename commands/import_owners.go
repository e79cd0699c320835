package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// checkImportOwner is the check of any new link's owner, except that an admin may bring back anonymous links.
func (s *Service) checkImportOwner(ctx context.Context, caller domain.Caller, owner domain.OwnerID) error {
	if owner == domain.AnonymousOwner {
		return caller.MayAdminister()
	}
	_, err := s.ownerOfNew(ctx, caller, string(owner))
	return err
}

// checkLinkOwners checks each owner that the links name for themselves, once, and gives the outcome for each.
func (s *Service) checkLinkOwners(
	ctx context.Context, caller domain.Caller, inputs []wire.ImportLink,
) map[domain.OwnerID]error {
	verdicts := map[domain.OwnerID]error{}
	for _, input := range inputs {
		if _, judged := verdicts[input.Owner]; !judged && input.Owner != "" {
			verdicts[input.Owner] = s.checkImportOwner(ctx, caller, input.Owner)
		}
	}
	return verdicts
}
