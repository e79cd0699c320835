package app

import (
	"fmt"
	"net/netip"
	"strings"
)

// Networks are CIDR ranges or single addresses, joined by commas. The word none gives a list that is empty but not
// nil, which tells it from one that was not given.
type Networks []netip.Prefix

// UnmarshalText implements encoding.TextUnmarshaler. It adds to the list, so the flag can be repeated.
func (n *Networks) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		*n = Networks{}
		return nil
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
	return nil
}
