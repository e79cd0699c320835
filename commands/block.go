package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// BlockLink is what a block says besides its reason.
type BlockLink struct {
	Ground string
	Note   string
}

// Block stops a link from redirecting until the block is lifted.
func (s *Service) Block(
	ctx context.Context, caller domain.Caller, change Change, input BlockLink,
) (domain.Link, error) {
	block := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		var faults fieldErrors
		blocked := domain.LinkBlocked{
			BlockID: domain.BlockID(randomHex(8)),
			Source:  domain.SourceReviewer,
			By:      caller.Account,
			Reason:  reason,
			Ground:  parse(&faults, domain.ParseGround, input.Ground),
			Note:    parse(&faults, domain.ParseNote, input.Note),
		}
		if faults.err != nil {
			return nil, faults.err
		}
		return link.Block(blocked)
	}
	return s.changeAsReviewer(ctx, caller, change, block)
}

// Unblock lifts the blocks chosen.
func (s *Service) Unblock(
	ctx context.Context, caller domain.Caller, change Change, choice domain.BlockChoice,
) (domain.Link, error) {
	unblock := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		return link.Unblock(caller, choice, reason)
	}
	return s.changeAsReviewer(ctx, caller, change, unblock)
}
