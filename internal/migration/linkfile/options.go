package linkfile

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"linkledger/wire"
)

// Options settle what a file leaves open. They are as the user typed them.
type Options struct {
	// Map has entries such as url=Target. The column is a header, a number from 1, or empty to ignore the field.
	Map []string
	// Dates is dmy, mdy or empty.
	Dates string
	// Zone is that of times with no offset. Empty means UTC.
	Zone string
	// Domain keeps only the rows of one old domain. The word default picks the rows that name none.
	Domain string
	// Encoding overrides the guess, but not a byte-order mark.
	Encoding string
	// ShortDomains are the server's. A row whose host is one of theirs is filed under that domain.
	ShortDomains []wire.ShortDomain
	// MaxRows, unless zero, makes Open give up with ErrTooManyRows as soon as it has read more.
	MaxRows int
}

// ErrTooManyRows means that a file has more than Options.MaxRows.
var ErrTooManyRows = errors.New("the file has too many rows")

const defaultDomain = "default"

// A mapping holds the columns that the user named with --map. An empty one means that the field is ignored.
type mapping map[field]string

// has reports whether the user named a column for the field, or asked to ignore it.
func (m mapping) has(f field) bool {
	_, named := m[f]
	return named
}

func parseMapping(entries []string) (mapping, error) {
	mapped := mapping{}
	for _, entry := range entries {
		name, column, paired := strings.Cut(entry, "=")
		f, known := fieldNamed(name)
		if !paired || !known {
			return nil, fmt.Errorf("--map %q must be field=Column, where the field is one of %s",
				entry, strings.Join(fieldNames[:], ", "))
		}
		if mapped.has(f) {
			return nil, fmt.Errorf("--map names %s twice", f)
		}
		mapped[f] = trim(column)
		if f == fieldURL && mapped[f] == "" {
			return nil, fmt.Errorf("--map %s needs a column", entry)
		}
	}
	return mapped, nil
}

func parseOrder(text string) (dateOrder, error) {
	order := dateOrder(strings.ToLower(trim(text)))
	if order != "" && order != dayFirst && order != monthFirst {
		return "", fmt.Errorf("--dates must be dmy or mdy, not %q", text)
	}
	return order, nil
}

func parseZone(text string) (*time.Location, error) {
	text = trim(text)
	if zone, ok := fixedZone(strings.ToLower(text)); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(text)
	if err != nil {
		return nil, fmt.Errorf("--zone must be a name such as Europe/London or an offset such as +02:00, not %q", text)
	}
	return zone, nil
}
