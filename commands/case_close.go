package commands

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// closeReportsWait is how long a block or an unblock waits for the reports that it answers to close. It is short, since
// finding them needs the dashboard, and a takedown must not wait for that. A worker closes the rest.
const closeReportsWait = 250 * time.Millisecond

// CloseReports ends the open reports that an event of a link has answered, if it is a reviewer's block or unblock.
// It is safe to repeat.
func (s *Service) CloseReports(ctx context.Context, code domain.Code, event eventstore.Event) error {
	return s.closeReports(ctx, operation{id: event.Operation, actor: event.Actor}, code, event.Fact())
}

func (s *Service) closeReports(ctx context.Context, op operation, code domain.Code, answer domain.Fact) error {
	if op.actor.Kind != domain.ActorAccount || !domain.MayAnswerReports(answer.Event) {
		return nil
	}
	ctx = withoutRequest(ctx)
	by := domain.AccountID(op.actor.ID)
	closeSome := func(_ domain.Case, link domain.Link) ([]domain.Event, error) {
		if judges, err := s.judgesReportsOn(ctx, by, link); err != nil || !judges {
			return nil, err
		}
		found, err := s.findOpenNow(ctx, code)
		if err != nil {
			return nil, err
		}
		open, err := s.loadOpen(ctx, found.list())
		answered := slices.DeleteFunc(open, func(report domain.Report) bool { return !report.AnsweredBy(answer) })
		return link.CloseReports(answered[:min(len(answered), domain.MaxReportsDecided)], by, answer.Event), err
	}
	for {
		decided, err := s.changeCase(ctx, op, code, closeSome)
		if err != nil {
			return err
		}
		if err := s.endReports(ctx, op, decided); err != nil || len(decided.ReportIDs) < domain.MaxReportsDecided {
			return err
		}
	}
}

// judgesReportsOn is false for a reviewer who blocks their own link: its reports stay for the others.
func (s *Service) judgesReportsOn(ctx context.Context, reviewer domain.AccountID, link domain.Link) (bool, error) {
	if !link.IsOwnLinkOf(reviewer) {
		return true, nil
	}
	account, err := eventstore.LoadAccount(ctx, s.store, reviewer)
	return domain.Caller{Account: reviewer, Roles: account.Roles}.SeesNotes(link), err
}

// closeIfBlocked closes a report, and its link's others, if a block has answered it and nothing has said so yet.
func (s *Service) closeIfBlocked(ctx context.Context, report domain.Report) error {
	link, err := eventstore.LoadLink(ctx, s.store, report.Code)
	block, answered := link.BlockAnswering(report)
	if err != nil || !answered {
		return err
	}
	return s.closeReports(ctx, newOperation(block.Fact().Actor), link.Code, block.Fact())
}
