package hosts

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"time"

	"linkledger/domain"
)

const lookupTimeout = time.Second

// A Resolver gives a host's addresses, as net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// NewResolver asks the DNS server at host:port, or the system's resolver if server is empty.
func NewResolver(server string) Resolver {
	if server == "" {
		return net.DefaultResolver
	}
	return &net.Resolver{
		PreferGo: true,
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server)
		},
	}
}

// CheckDNS gives domain.ErrResolvesPrivately if any address of the destination's host is not public.
// A failed lookup refuses nothing: a link may be made before its site, and DNS must not stop creates.
func CheckDNS(ctx context.Context, resolver Resolver, d domain.Destination) error {
	host := d.Host()
	if host == "" || isAddress(host) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// The final dot keeps this machine's search domains from being tried.
	addresses, _ := resolver.LookupNetIP(ctx, "ip", host+".")
	for _, address := range addresses {
		if !domain.IsPublic(address) {
			return domain.ErrResolvesPrivately
		}
	}
	return nil
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil
}
