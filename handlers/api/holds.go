package api

import (
	"cmp"
	"context"
	"net/http"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) releaseLink(ctx context.Context, r request, input wire.ReleaseHold) (response, error) {
	change, changeErr := r.change(input.Reason)
	placedBy, placedByErr := notEmpty("placedBy", input.PlacedBy)
	if err := cmp.Or(changeErr, placedByErr); err != nil {
		return response{}, err
	}
	link, err := s.Commands.ReleaseLink(ctx, r.caller, change, placedBy)
	return s.linkResponse(http.StatusOK, link), err
}

// releaseAccount is an accountCommand.
func (s *server) releaseAccount(
	ctx context.Context, key domain.APIKey, id domain.AccountID, input wire.ReleaseHold,
) (domain.Account, error) {
	placedBy, err := notEmpty("placedBy", input.PlacedBy)
	if err != nil {
		return domain.Account{}, err
	}
	return s.Commands.ReleaseAccount(ctx, key, id, input.Reason, placedBy)
}

func (s *server) listHolds(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Holds(ctx, r.caller, paging)
	return listResponse(page, showHold), err
}

func showHold(hold queries.Hold) wire.Hold {
	return wire.Hold{
		Code:        hold.Code,
		Account:     hold.Account,
		AccountName: hold.AccountName,
		By:          hold.By,
		ByName:      hold.ByName,
		At:          hold.At,
		Reason:      hold.Note,
	}
}
