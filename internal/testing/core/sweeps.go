package core

import (
	"linkledger/domain"
	"linkledger/eventstore"
)

// SettleSweep does a worker's part of a sweep, or of its undo, on the links that are named.
func (c *Core) SettleSweep(id domain.SweepID, codes ...domain.Code) {
	c.t.Helper()
	ctx := c.t.Context()
	sweep, err := eventstore.Load[domain.Sweep](ctx, c.Log, eventstore.SweepStream(id))
	c.check(err)
	sweep, err = c.Commands.ClaimForSweep(ctx, sweep, codes)
	c.check(err)
	c.check(c.Commands.SweepLinks(ctx, sweep, codes))
	for !sweep.Settled {
		sweep, err = c.Commands.AdvanceSweep(ctx, sweep)
		c.check(err)
	}
}
