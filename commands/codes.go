package commands

import (
	"cmp"
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A codeSource hands out generated codes from a block of IDs that this process has reserved.
type codeSource struct {
	permutation domain.Permutation
	reserve     func(context.Context) (domain.IDBlockReserved, error)
	// unused holds what is left of the block. Taking it is the lock, which a caller can give up waiting for.
	unused chan domain.IDBlockReserved
}

func newCodeSource(
	permutation domain.Permutation, reserve func(context.Context) (domain.IDBlockReserved, error),
) *codeSource {
	c := &codeSource{permutation: permutation, reserve: reserve, unused: make(chan domain.IDBlockReserved, 1)}
	c.unused <- domain.IDBlockReserved{}
	return c
}

// nextCode gives a generated code on a short domain. All of them draw on the same IDs. Where case is ignored it is in
// lower case, or it would work in only one spelling, and someone could take the others with an alias.
func (s *Service) nextCode(ctx context.Context, on domain.ShortDomainName) (domain.Code, error) {
	ours, err := s.recentAddresses(ctx)
	if err != nil {
		return "", err
	}
	generated, err := s.codes.next(ctx)
	place, _ := ours.short.Named(on)
	sought := place.Seek(generated.Path())
	return cmp.Or(sought.Lower, sought.Exact), err
}

func (c *codeSource) next(ctx context.Context) (domain.Code, error) {
	var block domain.IDBlockReserved
	select {
	case block = <-c.unused:
		defer func() { c.unused <- block }()
	case <-ctx.Done():
		return "", fmt.Errorf("%w: wait for a block of IDs: %w", eventstore.ErrUnavailable, ctx.Err())
	}
	for {
		if block.Count == 0 {
			reserved, err := c.reserve(ctx)
			if err != nil {
				return "", err
			}
			block = reserved
		}
		code := c.permutation.Code(block.First)
		block.First++
		block.Count--
		if !code.Path().Reserved() {
			return code, nil
		}
	}
}

func (s *Service) reserveIDs(ctx context.Context) (domain.IDBlockReserved, error) {
	return retryConflicts(ctx, func() (domain.IDBlockReserved, error) {
		previous, last, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, s.store, eventstore.IDStream)
		if err != nil {
			return previous, err
		}
		promotions, err := s.store.Promotions(ctx)
		if err != nil {
			return previous, err
		}
		block, err := previous.Next(promotions)
		if err != nil {
			return block, err
		}
		_, err = commit(ctx, s.store, newOperation(domain.JobCodes.Actor()), write{
			stream: eventstore.IDStream, after: last.Revision, at: s.now(last.Time), events: []domain.Event{block},
		})
		if err != nil {
			return block, err
		}
		// If the log failed over meanwhile, this block left no gap, and may be one that the log has lost.
		if promotions, err = s.store.Promotions(ctx); err == nil && promotions != block.Promotions {
			err = eventstore.ErrConflict
		}
		return block, err
	})
}
