package resolution

import (
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
)

// A behaviour is packed as lines of text: its own values, and then five lines for each target. No value can hold a line
// break. Unpacking happens at every visit, and copies no text, so twenty targets cost far less than their JSON would.
const (
	behaviourLines = 5
	targetLines    = 5
)

func packBehaviour(b domain.Behaviour) string {
	var startsAt string
	if !b.StartsAt.IsZero() {
		startsAt = strconv.FormatInt(b.StartsAt.UnixMicro(), 10)
	}
	lines := []string{
		startsAt,
		strconv.Itoa(b.MaxVisits),
		strconv.FormatBool(b.HasPassword),
		strconv.FormatBool(b.ForwardQuery),
		string(b.FallbackURL),
	}
	for _, target := range b.Targets {
		when := domain.Traits(target.When).Text()
		lines = append(lines, when.OS, when.Device, when.Country, when.Language, string(target.URL))
	}
	return strings.Join(lines, "\n")
}

func unpackBehaviour(packed string) (b domain.Behaviour) {
	targets := (strings.Count(packed, "\n") + 1 - behaviourLines) / targetLines
	next := func() (line string) {
		line, packed, _ = strings.Cut(packed, "\n")
		return line
	}
	// These numbers were written just above, so they cannot be malformed.
	if startsAt := next(); startsAt != "" {
		micros, _ := strconv.ParseInt(startsAt, 10, 64)
		b.StartsAt = time.UnixMicro(micros).UTC()
	}
	b.MaxVisits, _ = strconv.Atoi(next())
	b.HasPassword = next() == "true"
	b.ForwardQuery = next() == "true"
	b.FallbackURL = domain.Destination(next())
	if targets > 0 {
		b.Targets = make([]domain.Target, targets)
	}
	for i := range b.Targets {
		target := &b.Targets[i]
		target.When.OS = domain.OS(next())
		target.When.Device = domain.Device(next())
		target.When.Country = domain.Country(next())
		target.When.Language = domain.Language(next())
		target.URL = domain.Destination(next())
	}
	return b
}
