package feed

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
)

// An index is all the entries in force. It never changes, so readers need no lock.
type index struct {
	sorted  []entry
	version string
}

// newIndex sorts the slice in place and keeps it, so the caller must not use it again.
func newIndex(entries []entry) *index {
	if len(entries) == 0 {
		return &index{}
	}
	slices.Sort(entries)
	entries = slices.Compact(entries)
	digest := sha256.New()
	for _, e := range entries {
		// A decoded URL can hold any byte, so a separator would not do.
		fmt.Fprintf(digest, "%d:%s", len(e), e)
	}
	return &index{sorted: entries, version: hex.EncodeToString(digest.Sum(nil)[:16])}
}

func (x *index) find(d domain.Destination) (entry, bool) {
	if len(x.sorted) == 0 {
		return "", false
	}
	for _, candidate := range entriesCovering(d) {
		if _, found := slices.BinarySearch(x.sorted, candidate); found {
			return candidate, true
		}
	}
	return "", false
}

// entriesCovering gives every entry that would match, narrowest first.
func entriesCovering(d domain.Destination) []entry {
	if d.Host() == "" {
		return nil // Feeds list only hosts, and pages on them.
	}
	entries := []entry{entry(d.Canonical())}
	// Cut before decoding: an escaped question mark is part of the path.
	if bare, _, hasQuery := strings.Cut(string(d), "?"); hasQuery {
		entries = append(entries, entry(domain.Destination(bare).Canonical()))
	}
	for host := d.Host(); host != ""; _, host, _ = strings.Cut(host, ".") {
		entries = append(entries, entry(host))
	}
	return entries
}
