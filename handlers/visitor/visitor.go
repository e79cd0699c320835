// Package visitor works out who sent a request that may have come through proxies.
package visitor

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the peers whose headers about a visitor are believed.
type Proxies struct {
	Trusted []netip.Prefix
	// CountryHeaders are where a CDN states the visitor's country.
	CountryHeaders []string
	// BelieveLoopback takes the last X-Forwarded-For entry of a loopback peer, and nothing else of it. Proxies write
	// that entry themselves, but unless told otherwise they pass on any country header that the visitor sent.
	BelieveLoopback bool
}

// A Header is a request's header, whichever engine read it. Names are matched whatever their case, and what it gives
// may be kept after the request.
type Header interface {
	// Get gives the first value of a name, or "".
	Get(name string) string
	// Values gives nil if the name was not sent.
	Values(name string) []string
}

// A Sender is a request as it arrived, from a visitor or from their proxy.
type Sender struct {
	// Peer is the other end of the connection.
	Peer   netip.Addr
	Header Header
}

// SenderOf gives the sender of a request that net/http has read.
func SenderOf(r *http.Request) Sender {
	return Sender{Peer: parseAddress(r.RemoteAddr), Header: r.Header}
}

// Address gives the visitor's address: the last hop that is not a trusted proxy. X-Forwarded-For is
// read from the right, since each proxy adds to its end and the visitor may have written its start.
func (p Proxies) Address(from Sender) netip.Addr {
	address := from.Peer
	if !p.believes(address) {
		return address
	}
	forwarded := from.Header.Values("X-Forwarded-For")
	if forwarded == nil {
		return address
	}
	hops := strings.Split(strings.Join(forwarded, ","), ",")
	for _, hop := range slices.Backward(hops) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if !earlier.IsValid() {
			break
		}
		address = earlier
		if !p.Trusts(address) {
			break
		}
	}
	return address
}

// Country gives what a trusted proxy says the visitor's country is, unchecked.
func (p Proxies) Country(from Sender) string {
	if !p.Trusts(from.Peer) {
		return ""
	}
	for _, name := range p.CountryHeaders {
		if country := from.Header.Get(name); country != "" {
			return country
		}
	}
	return ""
}

// Trusts reports whether an address is one of the trusted proxies.
func (p Proxies) Trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p.Trusted, func(network netip.Prefix) bool { return network.Contains(address) })
}

// believes reports whether a peer's X-Forwarded-For is read.
func (p Proxies) believes(peer netip.Addr) bool {
	return p.Trusts(peer) || p.BelieveLoopback && peer.IsLoopback()
}

// parseAddress reads an address with or without a port, and gives the zero Addr for anything else.
func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(strings.Trim(text, "[]"))
	}
	return address.Unmap().WithZone("")
}

// A Limit bounds how often one address may do something.
type Limit interface {
	// Take counts one, and refuses it if that is past the limit.
	Take(ctx context.Context, address netip.Addr) error
	// Check refuses an address that is known to be past the limit. It counts nothing and never waits.
	Check(address netip.Addr) error
}
