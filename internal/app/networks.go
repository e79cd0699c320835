package app

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Networks are CIDR ranges or single addresses, joined by commas. The word none is kept as the zero Prefix,
// which tells it from a list that was not given.
type Networks []netip.Prefix

// UnmarshalText implements encoding.TextUnmarshaler. It adds to the list, so the flag can be repeated.
func (n *Networks) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		*n = append(*n, netip.Prefix{})
		return n.checkNoneIsAlone()
	}
	for _, part := range strings.Fields(strings.ReplaceAll(string(text), ",", " ")) {
		network, err := netip.ParsePrefix(part)
		if address, addressErr := netip.ParseAddr(part); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", part)
		}
		*n = append(*n, network)
	}
	return n.checkNoneIsAlone()
}

func (n Networks) hasNone() bool { return slices.Contains(n, netip.Prefix{}) }

func (n Networks) checkNoneIsAlone() error {
	if n.hasNone() && len(n) > 1 {
		return errors.New("none cannot be combined with another value")
	}
	return nil
}

func (n Networks) ranges() []netip.Prefix {
	if n.hasNone() {
		return nil
	}
	return n
}
