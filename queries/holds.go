package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Hold is one with all that the caller may see of it. Its note is empty if it is on their own link.
type Hold struct {
	domain.ListedHold
	// AccountName and ByName are present names.
	AccountName, ByName domain.AccountName
}

// Holds lists the holds that stand, oldest first. Only an admin is shown one on their own account.
func (s *Service) Holds(ctx context.Context, caller domain.Caller, paging Paging) (Page[Hold], error) {
	if err := caller.MayReview(); err != nil {
		return Page[Hold]{}, err
	}
	listed, err := s.config.Dashboard.Holds(ctx, paging.Cursor, paging.Limit)
	if err != nil {
		return Page[Hold]{}, err
	}
	page := Page[Hold]{Next: listed.Next, Stale: listed.Stale}
	for _, hold := range listed.Items {
		if hold.Account != "" && !caller.SeesHoldsOn(hold.Account) {
			continue
		}
		completed, err := s.completeHold(ctx, caller, hold)
		if err != nil {
			return Page[Hold]{}, err
		}
		page.Items = append(page.Items, completed)
	}
	return page, nil
}

// completeHold adds what the dashboard does not hold.
func (s *Service) completeHold(ctx context.Context, caller domain.Caller, listed domain.ListedHold) (Hold, error) {
	hold := Hold{ListedHold: listed}
	var visible domain.Holds
	if listed.Code != "" {
		link, err := s.Link(ctx, caller, listed.Code)
		if err != nil {
			return Hold{}, err
		}
		visible = link.Holds
	} else {
		account, err := eventstore.LoadAccount(ctx, s.config.Log, listed.Account)
		if err != nil {
			return Hold{}, err
		}
		hold.AccountName = account.Name
		visible = account.Holds
	}
	logged, _ := visible.PlacedBy(listed.By)
	hold.Note = logged.Note
	by, err := eventstore.LoadAccount(ctx, s.config.Log, listed.By)
	hold.ByName = by.Name
	return hold, err
}
