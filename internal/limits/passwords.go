package limits

import (
	"context"
	"net/netip"

	"linkledger/domain"
)

// PasswordTries limits wrong passwords: those of each address, and those for each link from whatever addresses.
// A try is counted before it is judged, so that no number of processes lets more through, and is given back if it was
// right. A link's count is for one of its revisions, so that its owner can end a lock-out by setting a new password.
type PasswordTries struct {
	addressRate, linkRate Rate
	addresses             counter[netip.Prefix]
	links                 counter[domain.LinkSeen]
}

// PasswordTries makes the limits. Processes share their counts.
func (l *Limiter) PasswordTries(byAddress, byLink Rate) *PasswordTries {
	return &PasswordTries{
		addressRate: byAddress,
		linkRate:    byLink,
		addresses:   newCounter[netip.Prefix]("passwords", l.shared),
		links:       newCounter[domain.LinkSeen]("link-passwords", l.shared),
	}
}

// Check refuses an address or a link that Take has refused in this process, until its wait is over.
func (p *PasswordTries) Check(address netip.Addr, link domain.LinkSeen) error {
	if wait := p.addresses.wait(domain.NetworkOf(address)); wait > 0 {
		return p.addresses.refusal(p.addressRate, wait)
	}
	return p.links.refusal(p.linkRate, p.links.wait(link))
}

// Take counts a try. One that its address may not make uses none of the link's, so one address cannot close a link.
func (p *PasswordTries) Take(ctx context.Context, address netip.Addr, link domain.LinkSeen) error {
	network := domain.NetworkOf(address)
	if wait := p.addresses.take(ctx, network, p.addressRate); wait > 0 {
		return p.addresses.refusal(p.addressRate, wait)
	}
	wait := p.links.take(ctx, link, p.linkRate)
	if wait > 0 {
		p.addresses.giveBack(ctx, network, p.addressRate)
	}
	return p.links.refusal(p.linkRate, wait)
}

// GiveBack undoes a Take that succeeded.
func (p *PasswordTries) GiveBack(ctx context.Context, address netip.Addr, link domain.LinkSeen) {
	p.addresses.giveBack(ctx, domain.NetworkOf(address), p.addressRate)
	p.links.giveBack(ctx, link, p.linkRate)
}
