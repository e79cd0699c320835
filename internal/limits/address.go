package limits

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

// An AddressLimit holds each client address to a rate.
type AddressLimit struct {
	rate    Rate
	counter counter[netip.Prefix]
	// lastWaitEnds is when the longest wait of any address ends. It is nil while no address is limited, so that
	// Check then need not read the clock or the table.
	lastWaitEnds atomic.Pointer[time.Time]
}

// ByAddress makes a limit. Processes share the counts of limits that have the same name.
func (l *Limiter) ByAddress(name string, rate Rate) *AddressLimit {
	return &AddressLimit{rate: rate, counter: newCounter[netip.Prefix](name, l.shared)}
}

// Take counts one, and refuses it if it is past the rate.
func (a *AddressLimit) Take(ctx context.Context, address netip.Addr) error {
	wait := a.counter.take(ctx, domain.NetworkOf(address), a.rate)
	if wait > 0 {
		a.noteWait(time.Now().Add(wait))
	}
	return a.counter.refusal(a.rate, wait)
}

// Check refuses an address that Take has refused in this process, until its wait is over.
// It counts nothing and does no I/O.
func (a *AddressLimit) Check(address netip.Addr) error {
	ends := a.lastWaitEnds.Load()
	if ends == nil {
		return nil
	}
	if time.Until(*ends) <= 0 {
		a.lastWaitEnds.CompareAndSwap(ends, nil)
		return nil
	}
	return a.counter.refusal(a.rate, a.counter.wait(domain.NetworkOf(address)))
}

// noteWait moves lastWaitEnds forward to ends, and never back.
func (a *AddressLimit) noteWait(ends time.Time) {
	for {
		last := a.lastWaitEnds.Load()
		alreadyCovered := last != nil && !ends.After(*last)
		if alreadyCovered || a.lastWaitEnds.CompareAndSwap(last, &ends) {
			return
		}
	}
}
