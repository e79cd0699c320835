package linkfile

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
)

// namedLines is how many lines of one conflict are kept for its messages.
const namedLines = 6

// A mark is what is remembered of a row, in 40 bytes.
type mark struct {
	// key stands for the code or, if there is none, for the URL.
	key [2]uint64
	// meaning stands for the destination and the state.
	meaning           uint64
	row, line, domain uint32
	coded, refused    bool
}

// A register finds the rows that share a code.
type register struct {
	seeds [2]maphash.Seed
	marks []mark
}

func newRegister() *register {
	return &register{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
}

// add takes refused rows too: the open twin of a row whose state cannot be read must not be let in.
func (g *register) add(e entry, row int) {
	type identity struct{ code, url string }
	type meaning struct {
		url     string
		expires int64
		state   [8]bool
		owner   string
	}
	id := identity{code: e.Code}
	if e.Code == "" && !e.isRoot {
		id.url = e.URL
	}
	if id == (identity{}) {
		return
	}
	state := [8]bool{
		e.Permanent,
		e.Disabled,
		e.Deleted,
		e.Purged,
		e.Protected,
		len(e.Restrictions) > 0,
		len(e.Blocks) > 0,
		e.unknownState,
	}
	g.marks = append(g.marks, mark{
		key:     [2]uint64{maphash.Comparable(g.seeds[0], id), maphash.Comparable(g.seeds[1], id)},
		meaning: maphash.Comparable(g.seeds[0], meaning{e.URL, e.ExpiresAt.UnixMicro(), state, e.OldOwner}),
		row:     uint32(row), line: uint32(e.Line), domain: uint32(maphash.String(g.seeds[0], e.domain)),
		coded: e.Code != "", refused: e.Refusal != "",
	})
}

// A repeat is a row that shares its code, or its URL and its lack of one.
type repeat struct {
	row, earlier uint32
	conflict     *conflict
}

// A conflict is one code with several meanings.
type conflict struct {
	lines          [namedLines]uint32
	rows           uint32
	severalDomains bool
}

// repeats are in the order of their rows.
func (g *register) repeats() []repeat {
	slices.SortFunc(g.marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.key[0], b.key[0]), cmp.Compare(a.key[1], b.key[1]), cmp.Compare(a.row, b.row))
	})
	var repeats []repeat
	for rest := g.marks; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].key == rest[0].key {
			size++
		}
		clash, earlier := conflictIn(rest[:size]), uint32(0)
		for _, m := range rest[:size] {
			if earlier > 0 || clash != nil {
				repeats = append(repeats, repeat{m.row, earlier, clash})
			}
			// A refused row takes no code. One with none keeps its place, so that mending it renumbers no other.
			if !m.refused || !m.coded {
				earlier++
			}
		}
		rest = rest[size:]
	}
	slices.SortFunc(repeats, func(a, b repeat) int { return cmp.Compare(a.row, b.row) })
	return repeats
}

func conflictIn(group []mark) *conflict {
	first := group[0]
	if !first.coded || !slices.ContainsFunc(group, func(m mark) bool { return m.meaning != first.meaning }) {
		return nil
	}
	c := &conflict{
		rows:           uint32(len(group)),
		severalDomains: slices.ContainsFunc(group, func(m mark) bool { return m.domain != first.domain }),
	}
	for i, m := range group[:min(len(group), namedLines)] {
		c.lines[i] = m.line
	}
	return c
}

func (c *conflict) refusal(row Row) string {
	var others []string
	for _, line := range c.lines[:min(c.rows, namedLines)] {
		others = append(others, strconv.Itoa(int(line)))
	}
	if own := slices.Index(others, strconv.Itoa(row.Line)); own >= 0 {
		others = slices.Delete(others, own, own+1)
	}
	where := "line " + others[0]
	if len(others) > 1 {
		where = "lines " + strings.Join(others, ", ")
	}
	if more := int(c.rows) - 1 - len(others); more > 0 {
		where += fmt.Sprintf(" and %d more", more)
	}
	remedy := "keep only one"
	if c.severalDomains {
		remedy = "they are under different domains, so pick one with --domain"
	}
	return fmt.Sprintf(
		"the code %s is also on %s, with another destination or state; %s", shown(row.Code), where, remedy,
	)
}
