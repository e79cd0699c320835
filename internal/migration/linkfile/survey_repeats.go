package linkfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"linkledger/wire"
)

// maxConflictLines is how many lines of one conflict are kept for its messages.
const maxConflictLines = 6

// A repeatFinder finds the rows that share a code on one short domain and, among rows with no code, those that
// share a URL.
type repeatFinder struct {
	seeds        [2]maphash.Seed
	fingerprints []fingerprint
}

// A fingerprint is all that is remembered of a row. It takes 40 bytes, so that a file can have millions.
type fingerprint struct {
	// key is a hash of the code or, if there is none, of the URL.
	key [2]uint64
	// meaning is a hash of the destination, the state and the owner.
	meaning             uint64
	index, line, domain uint32
	hasCode, refused    bool
}

// A repeat is what a row needs to know of the others with its key.
type repeat struct {
	index, earlier uint32
	conflict       *conflict
}

// A conflict is one code with several meanings. All of its rows are refused.
type conflict struct {
	lines          [maxConflictLines]uint32
	rows           uint32
	severalDomains bool
}

func newRepeatFinder() repeatFinder {
	return repeatFinder{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
}

type rowKey struct{ shortDomain, code, url string }

type rowMeaning struct {
	url, owner string
	expires    int64
	states     [8]bool
	behaviour  string
	visits     int
}

// add takes refused rows too. If a row's state cannot be read, an open row with the same code must not be let in.
func (f *repeatFinder) add(row mappedRow, index int) {
	key := rowKey{shortDomain: row.ShortDomain, code: norm.NFC.String(row.Code)}
	if row.Code == "" && !row.isRoot {
		key.url = row.URL
	}
	if key.code == "" && key.url == "" {
		return
	}
	behaviour, _ := json.Marshal(row.Behaviour) // Only a time past the year 9999 fails, and the server refuses that.
	meaning := rowMeaning{row.URL, row.OldOwner, row.ExpiresAt.UnixMicro(), [8]bool{
		row.Permanent, row.Disabled, row.Deleted, row.Purged, row.Protected,
		len(row.Restrictions) > 0, len(row.Blocks) > 0, row.unknownState,
	}, string(behaviour), row.VisitsTaken}
	f.fingerprints = append(f.fingerprints, fingerprint{
		key:     [2]uint64{maphash.Comparable(f.seeds[0], key), maphash.Comparable(f.seeds[1], key)},
		meaning: maphash.Comparable(f.seeds[0], meaning),
		index:   uint32(index),
		line:    uint32(row.Line),
		domain:  uint32(maphash.String(f.seeds[0], row.foreignHost)),
		hasCode: row.Code != "",
		refused: row.Refusal != "",
	})
}

// find gives the repeats in the order of their rows.
func (f *repeatFinder) find() (repeats []repeat) {
	slices.SortFunc(f.fingerprints, func(a, b fingerprint) int {
		return cmp.Or(slices.Compare(a.key[:], b.key[:]), cmp.Compare(a.index, b.index))
	})
	for rest := f.fingerprints; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].key == rest[0].key {
			size++
		}
		repeats = append(repeats, repeatsIn(rest[:size])...)
		rest = rest[size:]
	}
	slices.SortFunc(repeats, func(a, b repeat) int { return cmp.Compare(a.index, b.index) })
	return repeats
}

// repeatsIn takes the rows that have one key.
func repeatsIn(group []fingerprint) (repeats []repeat) {
	conflict := conflictIn(group)
	var earlier uint32
	for _, row := range group {
		if earlier > 0 || conflict != nil {
			repeats = append(repeats, repeat{row.index, earlier, conflict})
		}
		// A refused row takes no code, so it is not counted. But one with no code is, so that correcting it later
		// does not change the codes that are made for the rows after it.
		if !row.refused || !row.hasCode {
			earlier++
		}
	}
	return repeats
}

// conflictIn gives nil if the rows agree, or have no code.
func conflictIn(group []fingerprint) *conflict {
	first := group[0]
	if !first.hasCode || !slices.ContainsFunc(group, func(f fingerprint) bool { return f.meaning != first.meaning }) {
		return nil
	}
	c := &conflict{
		rows:           uint32(len(group)),
		severalDomains: slices.ContainsFunc(group, func(f fingerprint) bool { return f.domain != first.domain }),
	}
	for i, row := range group[:min(len(group), maxConflictLines)] {
		c.lines[i] = row.line
	}
	return c
}

// applyRepeat tells the row with an index what the survey found of the others with its key, if there are any.
func (row *mappedRow) applyRepeat(repeats []repeat, index int) {
	i, found := slices.BinarySearchFunc(repeats, index, func(r repeat, index int) int { return int(r.index) - index })
	if !found {
		return
	}
	row.Earlier = int(repeats[i].earlier)
	if c := repeats[i].conflict; c != nil {
		remedy := "keep only one"
		if c.severalDomains {
			remedy = "they are under different domains, so pick one with --domain, " +
				"or keep them apart with `short-domains add`"
		}
		row.refuse("the code %s is also on %s, with another destination or state; %s",
			quote(row.Code), c.linesOtherThan(row.Line), remedy)
	}
}

// linesOtherThan gives a phrase such as "line 3" or "lines 3, 4, 5, 6, 7 and 2 more".
func (c *conflict) linesOtherThan(line int) string {
	others := wire.Map(c.lines[:min(c.rows, maxConflictLines)], func(n uint32) string { return fmt.Sprint(n) })
	if own := slices.Index(others, strconv.Itoa(line)); own >= 0 {
		others = slices.Delete(others, own, own+1)
	}
	phrase := "line " + others[0]
	if len(others) > 1 {
		phrase = "lines " + strings.Join(others, ", ")
	}
	if more := int(c.rows) - 1 - len(others); more > 0 {
		phrase += fmt.Sprintf(" and %d more", more)
	}
	return phrase
}
