package linkfile

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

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
	// Encoding is that of a file with no byte-order mark.
	Encoding string
	// Sheet is the one to read, of a workbook that has links on several.
	Sheet string
	// ShortDomains are the server's. A row whose host is one of theirs is filed under that domain.
	ShortDomains []wire.ShortDomain
	// MaxRows, unless zero, makes Open give up with ErrTooManyRows as soon as it has read more.
	MaxRows int
}

// ErrTooManyRows means that a file has more than Options.MaxRows.
var ErrTooManyRows = errors.New("the file has too many rows")

const defaultDomain = "default"

// A mapping holds the columns that the user named with --map. An empty one means that the field is not read.
// Only fieldIgnored can have several.
type mapping map[field][]string

// has reports whether the user named a column for the field, or asked not to read it.
func (m mapping) has(f field) bool { return len(m[f]) > 0 }

// column is empty unless the user named one for the field.
func (m mapping) column(f field) string { return cellAt(m[f], 0) }

func (m mapping) without(f field) mapping {
	rest := maps.Clone(m)
	delete(rest, f)
	return rest
}

func parseMapping(entries []string) (mapping, error) {
	mapped := mapping{}
	for _, entry := range entries {
		name, column, paired := strings.Cut(entry, "=")
		f, known := fieldNamed(name)
		switch {
		case !paired || !known:
			return nil, fmt.Errorf("--map %q must be field=Column, where the field is one of %s",
				entry, strings.Join(wire.Map(fields[:], func(f fieldNames) string { return f.flag }), ", "))
		case mapped.has(f) && f != fieldIgnored:
			return nil, fmt.Errorf("--map names %s twice", f)
		case trim(column) == "" && (f == fieldURL || f == fieldIgnored):
			return nil, fmt.Errorf("--map %s needs a column", entry)
		}
		mapped[f] = append(mapped[f], trim(column))
	}
	return mapped, nil
}

// parseEncoding gives nil if no encoding is named.
func parseEncoding(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(name)
	if trim(name) != "" && (err != nil || named == encoding.Replacement) {
		return nil, fmt.Errorf(
			"--encoding must be a name such as utf-8, utf-16le, windows-1252 or shift_jis, not %q", name)
	}
	return named, nil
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
