package linkfile

import (
	"fmt"
	"slices"
	"strings"
)

// maxNoted bounds each list that is kept for a note.
const maxNoted = 100

// A survey is what the first pass learns.
type survey struct {
	interpreter
	total, skipped int
	register       *register
	// shapes are the sets of columns seen. Only JSON and joined files have several.
	shapes []*columns
	// example is the first of them that has a destination.
	example *columns
	// found has the fields for which any record has a column.
	found   [fieldCount]bool
	domains []string
	asides  []string
	rivals  rivals
	tally   tally
	limits  restrictionCounts
	owners  map[string]int
}

func (f *File) survey() (*survey, error) {
	s := &survey{
		interpreter: f.interpreter,
		register:    newRegister(),
		rivals:      rivals{},
		limits:      restrictionCounts{},
		owners:      map[string]int{},
	}
	var entries []entry
	err := f.read(func(r record) bool {
		if r.claim != nil {
			s.tally.add(*r.claim)
			return true
		}
		if r.aside != "" {
			s.asides = remember(s.asides, fmt.Sprintf("%d (%s)", r.line, r.aside))
			return true
		}
		s.see(r.columns)
		s.rivals.see(r)
		s.tally.held.links++
		entries = s.entries(entries[:0], r)
		for _, e := range entries {
			s.add(e)
		}
		return true
	})
	return s, err
}

func (s *survey) see(c *columns) {
	if c == nil || slices.Contains(s.shapes, c) {
		return
	}
	s.shapes = remember(s.shapes, c)
	if s.example == nil && c.has(fieldURL) {
		s.example = c
	}
	for f := range fieldCount {
		s.found[f] = s.found[f] || c.has(f)
	}
}

func (s *survey) add(e entry) {
	if e.domain != "" {
		s.domains = remember(s.domains, e.domain)
	} else if !e.unread && (e.Code != "" || s.domain != "") {
		s.domains = remember(s.domains, defaultDomain)
	}
	if !s.wants(e) {
		s.skipped++
		return
	}
	s.register.add(e, s.total)
	s.limits.add(e)
	if e.OldOwner != "" && e.Refusal == "" {
		s.owners[strings.Clone(e.OldOwner)]++ // The owner may be a slice of its whole line.
	}
	s.total++
}

func remember[T comparable](list []T, value T) []T {
	if len(list) == maxNoted || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// check finds the problems of the whole file that only its rows show.
func (s *survey) check(mapped mapping) error {
	if len(s.shapes) == 0 {
		return nil
	}
	if s.example == nil {
		return noDestination(s.shapes[0].headers, mapped)
	}
	for f := range fieldCount {
		if mapped[f] != "" && !s.found[f] {
			return noColumn(f, mapped[f], s.example.headers)
		}
	}
	for _, c := range s.shapes {
		if err := s.rivals.check(c); err != nil && mapped[fieldURL] == "" {
			return err
		}
	}
	if s.skipped > 0 && s.total == 0 {
		return fmt.Errorf("no row is under --domain %s; the file has %s", s.domain, listed(s.domains))
	}
	return nil
}

func (s *survey) notes(mapped mapping) []string {
	var notes, read, ignored []string
	nested := false
	for _, c := range s.shapes {
		for f, at := range c.at {
			for _, column := range at {
				read = remember(read, c.label(column)+" as "+field(f).String())
				nested = nested || strings.Contains(c.headers[column], ".")
			}
		}
		for column, header := range c.headers {
			if !c.used(column) && (header != "" || filled(c.headers) == 0) {
				ignored = remember(ignored, c.label(column))
			}
		}
	}
	if s.example != nil && len(s.example.headers) > 1 &&
		(s.example.dialect.product == "" || len(mapped) > 0 || nested) {
		notes = append(notes, "Read "+strings.Join(read, ", ")+"; --map changes that.")
	}
	if len(ignored) > 0 {
		notes = append(notes, "Ignored "+strings.Join(ignored, ", ")+".")
	}
	if s.example != nil && !s.found[fieldCode] && !s.found[fieldShortURL] {
		notes = append(notes, "No column has codes, so each link gets a new one; --map code=COLUMN names one.")
	}
	if len(s.asides) > 0 {
		notes = append(notes, "Lines skipped: "+strings.Join(s.asides, ", ")+".")
	}
	if s.joinedTitles {
		notes = append(notes, "Line breaks and tabs in titles became spaces.")
	}
	if s.dates.zoneless {
		notes = append(
			notes, fmt.Sprintf("Times with no offset were read as %s; --zone names another zone.", s.dates.zone),
		)
	}
	if s.dayExpiry.seen() {
		notes = append(
			notes,
			fmt.Sprintf("An expiry with no time of day, such as %s, was read as the start of that day.", s.dayExpiry),
		)
	}
	if note := s.tally.note(); note != "" {
		notes = append(notes, note)
	}
	if len(s.domains) > 1 && s.domain == "" {
		notes = append(notes, "Links of several domains were merged ("+listed(s.domains)+"); --domain picks one.")
	}
	if s.example != nil && s.example.dialect.omitted != "" {
		notes = append(notes, s.example.dialect.omitted)
	}
	return append(notes, s.limits.notes()...)
}
