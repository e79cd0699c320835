package commands

import (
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

// next gives a code on a short domain. All of them draw on the same IDs.
func (c *codeSource) next(ctx context.Context, on domain.ShortDomainName) (domain.Code, error) {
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
			return code.On(on), nil
		}
	}
}

func (s *Service) reserveIDs(ctx context.Context) (domain.IDBlockReserved, error) {
	return retryConflicts(ctx, func() (domain.IDBlockReserved, error) {
		previous, last, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, s.store, eventstore.IDStream)
		if err != nil {
			return previous, err
		}
		block, err := previous.Next()
		if err != nil {
			return block, err
		}
		_, err = commit(ctx, s.store, newOperation(domain.JobCodes.Actor()), write{
			stream: eventstore.IDStream, after: last.Revision, at: s.now(last.Time), events: []domain.Event{block},
		})
		return block, err
	})
}
