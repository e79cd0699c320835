package app

import (
	"net"

	"linkledger/handlers/visitor"
)

// proxies says whose word about a visitor is believed. With no --trusted-proxies, that is a loopback peer's if the
// process listens only on loopback: visitors can then reach it only through a proxy on this machine.
func (s Settings) proxies() visitor.Proxies {
	address, err := net.ResolveTCPAddr("tcp", s.Listen)
	onlyLoopback := err == nil && address.IP.IsLoopback()
	return visitor.Proxies{
		Trusted:         s.TrustedProxies,
		CountryHeaders:  s.CountryHeaders,
		BelieveLoopback: onlyLoopback && s.TrustedProxies == nil,
	}
}
