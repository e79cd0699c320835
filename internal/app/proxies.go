package app

import (
	"net"

	"linkledger/handlers/visitor"
)

// proxies says whose headers about a visitor are believed. With no --trusted-proxies, those of a loopback peer are,
// if the process listens only on loopback: visitors can then reach it only through a proxy on this machine.
func (s Settings) proxies() visitor.Proxies {
	address, err := net.ResolveTCPAddr("tcp", s.Listen)
	onlyLoopback := err == nil && address.IP.IsLoopback()
	return visitor.Proxies{
		Trusted:         s.TrustedProxies.ranges(),
		CountryHeaders:  s.CountryHeaders,
		BelieveLoopback: onlyLoopback && s.TrustedProxies == nil,
	}
}
