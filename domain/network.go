package domain

import "net/netip"

// NetworkOf gives the addresses that count as one client: an IPv6 subscriber has at least a /64 to choose from.
// Every invalid address gives the zero Prefix.
func NetworkOf(address netip.Addr) netip.Prefix {
	address = address.Unmap()
	return netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
}
