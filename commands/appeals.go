package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// FileAppeal appeals against one block or, when only is empty, every block not yet appealed against. It is the link's last appeal.
func (s *Service) FileAppeal(ctx context.Context, caller domain.Caller, code domain.Code, only domain.BlockID, statementText string) (domain.Link, error) {
	return s.changeLink(ctx, newOperation(caller.Actor()), Change{Code: code}, caller.MayAppeal,
		func(link domain.Link, _ domain.Reason, _ time.Time) ([]domain.Event, error) {
			statement, err := domain.ParseStatement("statement", statementText)
			if err != nil {
				return nil, err
			}
			return link.FileAppeal(only, statement)
		})
}

// DecideAppeal upholds or rejects an appeal. Of two decisions at once, the second finds it no longer open.
func (s *Service) DecideAppeal(ctx context.Context, caller domain.Caller, id domain.AppealID, outcome, reason string) (domain.Link, error) {
	if err := caller.Require(domain.RoleReviewer); err != nil {
		return domain.Link{}, err
	}
	code, ok := id.Link()
	if !ok {
		return domain.Link{}, domain.ErrAppealNotFound
	}
	return s.changeLink(ctx, newOperation(caller.Actor()), Change{Code: code, Reason: reason}, anyLink,
		func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
			return link.DecideAppeal(caller, domain.AppealDecided{AppealID: id, Outcome: domain.AppealStatus(outcome), Reason: reason}, s.config.IndependentAppeals)
		})
}
