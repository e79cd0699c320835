package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// Appealed is an appeal with its link.
type Appealed struct {
	Link   domain.Link
	Appeal domain.Appeal
}

// FileAppeal appeals against one block or, when only is empty, every block not yet appealed against.
func (s *Service) FileAppeal(
	ctx context.Context, caller domain.Caller, code domain.Code, only domain.BlockID, statementText string,
) (Appealed, error) {
	return s.FileAppealAt(ctx, caller, Change{Code: code}, only, statementText)
}

// FileAppealAt is FileAppeal for a caller who may name the revision at which they saw the link's blocks.
func (s *Service) FileAppealAt(
	ctx context.Context, caller domain.Caller, change Change, only domain.BlockID, statementText string,
) (Appealed, error) {
	file := func(link domain.Link, _ domain.Reason, _ time.Time) ([]domain.Event, error) {
		statement, err := domain.ParseStatement("statement", statementText)
		if err != nil {
			return nil, err
		}
		return link.FileAppeal(only, statement)
	}
	changed, err := s.changeOwnLink(ctx, caller, change, caller.MayAppeal, file)
	if err != nil {
		return Appealed{}, err
	}
	// For a repeated request, later appeals may have been filed since, and this one may have been decided.
	filed := changed.afterChange.Appeals[len(changed.afterChange.Appeals)-1]
	appeal, _ := changed.current.Appeal(filed.ID)
	return Appealed{Link: changed.current, Appeal: appeal}, nil
}

// DecideAppeal upholds or rejects an appeal. Of two decisions at once, the second finds it no longer open.
func (s *Service) DecideAppeal(
	ctx context.Context, caller domain.Caller, id domain.AppealID, input wire.DecideAppeal,
) (domain.Link, error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, input.Reason)
	if err != nil {
		return domain.Link{}, err
	}
	code, ok := id.Link()
	if !ok {
		return domain.Link{}, domain.ErrAppealNotFound
	}
	decision := domain.AppealDecided{AppealID: id, Outcome: domain.AppealStatus(input.Outcome), Reason: reason}
	decide := func(link domain.Link, _ domain.Reason, _ time.Time) ([]domain.Event, error) {
		terms := domain.AppealTerms{Independent: s.config.IndependentAppeals, All: input.All}
		return link.DecideAppeal(caller, decision, terms)
	}
	change := Change{Code: code, Seen: input.Revision}
	// A scanner's open report can lift the same block as the appeal, so both are then decided in the case's stream.
	decideFindings := func(_ domain.Case, link domain.Link) ([]domain.Event, error) {
		if _, err := linkChange(ctx, change, nil, decide).decide(link, time.Time{}); err != nil {
			return nil, err
		}
		findings, err := s.loadOpen(ctx, link.FindingsBehind(id))
		return link.DecideFindings(findings, caller.Account, decision), err
	}
	withFindings, err := s.changeCase(ctx, op, code, decideFindings)
	if err != nil {
		return domain.Link{}, err
	}
	if withFindings.Appeal == nil || *withFindings.Appeal != decision {
		changed, err := s.changeUrgently(ctx, op, change, nil, decide)
		return changed.current, err
	}
	link, err := s.carryOut(ctx, op, withFindings)
	if appeal, _ := link.Appeal(id); err == nil && appeal.Status != decision.Outcome {
		err = s.nameWhoWasFirst(ctx, appeal.Ended()) // Its blocks were lifted some other way just before.
	}
	return link, err
}
