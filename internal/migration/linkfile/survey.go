package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

// maxNoted bounds each list that is kept for a note.
const maxNoted = 100

// A survey is what the first pass over a file learns.
type survey struct {
	mapper
	total, skipped int
	owners         map[string]int
	repeats        repeatFinder
	unread         unreadColumns
	// columnSets are all those seen. Only JSON and joined files have several.
	columnSets []*columns
	// example is the first of them that has a destination.
	example *columns
	// found has the fields for which any record has a column.
	found [fieldCount]bool

	// The rest is for notes.
	domains []string
	// merged are those of the domains whose links go to the default short domain.
	merged       []string
	skippedLines []string
	// claimed is the size that the pages of an API's listing give for it, and held is how much of it the file has.
	claimed, held listingSize
}

func (f *File) survey() (*survey, error) {
	s := &survey{mapper: f.mapper, owners: map[string]int{}, repeats: newRepeatFinder(), unread: unreadColumns{}}
	err := f.reader.read(func(r record) error {
		s.addRecord(r)
		if s.total > f.maxRows {
			return ErrTooManyRows
		}
		return nil
	})
	return s, err
}

func (s *survey) addRecord(r record) {
	switch {
	case r.listing != nil:
		s.claimed = listingSize{max(s.claimed.links, r.listing.links), max(s.claimed.pages, r.listing.pages)}
		if r.listing.pages > 0 {
			s.held.pages++
		}
	case r.skipped != "":
		s.skippedLines = remember(s.skippedLines, fmt.Sprintf("%d (%s)", r.line, r.skipped))
	default:
		s.held.links++
		s.addColumns(r.columns)
		if r.problem == "" {
			s.unread.add(r)
		}
		for _, row := range s.mapRecord(r) {
			s.addRow(row)
		}
	}
}

func (s *survey) addColumns(c *columns) {
	if c == nil || slices.Contains(s.columnSets, c) {
		return
	}
	s.columnSets = remember(s.columnSets, c)
	if s.example == nil && c.has(fieldURL) {
		s.example = c
	}
	for f := range fieldCount {
		s.found[f] = s.found[f] || c.has(f)
	}
}

func (s *survey) addRow(row mappedRow) {
	// A row with no code is on no old domain, unless --domain makes that matter.
	if row.domain != "" || !row.unreadable && (row.Code != "" || s.domain != "") {
		s.domains = remember(s.domains, cmp.Or(row.domain, defaultDomain))
		if row.ShortDomain == "" {
			s.merged = remember(s.merged, cmp.Or(row.foreignHost, defaultDomain))
		}
	}
	if !s.isWanted(row) {
		s.skipped++
		return
	}
	s.repeats.add(&row)
	s.total++
	if row.Refusal != "" {
		return
	}
	if row.OldOwner != "" {
		s.owners[strings.Clone(row.OldOwner)]++ // The owner may be a slice of its whole line.
	}
	for _, name := range row.Restrictions {
		what := "Links with " + domain.Restriction(name).Description() + " that cannot be kept arrive disabled"
		s.note(what, excerpt{row.Line, cmp.Or(row.Code, row.URL)})
	}
}

// remember adds a value to a list, unless it is there or the list is full.
func remember[T comparable](list []T, value T) []T {
	if len(list) == maxNoted || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// check finds the problems of the whole file that only its rows show.
func (s *survey) check(mapped mapping) error {
	if len(s.columnSets) == 0 {
		return nil
	}
	if s.example == nil {
		return fmt.Errorf("%w. If those are codes, give --map url=value or, if another object is around them, "+
			"save that map alone, as with: jq .links FILE", noDestinationError(s.columnSets[0].headers, mapped))
	}
	for f := range fieldCount {
		if mapped.column(f) != "" && !s.found[f] {
			return noColumnError(f, mapped.column(f), s.example.headers)
		}
	}
	// All are named at once, so that one more run settles them.
	names := slices.Sorted(maps.Keys(s.unread))
	problems := nonEmpty(wire.Map(names, func(name string) string { return s.unread[name].problem(name, mapped) }))
	if len(problems) > 0 {
		return errors.New(strings.Join(problems[:min(len(problems), maxNoted)], ". "))
	}
	if s.skipped > 0 && s.total == 0 {
		return fmt.Errorf("no row is under --domain %s; the file has %s", s.domain, quoteList(s.domains))
	}
	return nil
}
