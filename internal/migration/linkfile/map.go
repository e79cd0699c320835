package linkfile

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// An entry is a row with what only the survey needs.
type entry struct {
	Row
	// domain is the old one, if the row shows it. It may be shown even for a row that is on the default.
	domain    string
	onDefault bool
	// unread means that nothing is known but the line.
	unread       bool
	unknownState bool
	// isRoot means that its short URL has no path, which is not the same as having no code.
	isRoot bool
}

// refuse keeps the first reason.
func (e *entry) refuse(reason string) {
	if e.Refusal == "" {
		e.Refusal = reason
	}
}

// An interpreter turns records into entries. Each pass has its own copy.
type interpreter struct {
	dates  dateReader
	counts countReader
	// domain, unless empty, is the only one wanted.
	domain string
	// joinedTitles is set once a title has lost a line break.
	joinedTitles bool
	// dayExpiry is the first expiry with no time of day.
	dayExpiry sighting
}

func (in *interpreter) wants(e entry) bool {
	return in.domain == "" || e.unread || e.domain == in.domain || e.onDefault && in.domain == defaultDomain
}

// entries appends one entry, and one more for each of Bitly's custom links.
func (in *interpreter) entries(list []entry, r record) []entry {
	if r.problem == "" {
		r.problem = r.columns.doubt
	}
	if r.problem != "" {
		return append(list, entry{Row: Row{Line: r.line, Refusal: r.problem}, unread: true})
	}
	first := in.entry(r)
	customs, ok := splitList(r.value(fieldCustomLinks), "")
	if !ok {
		first.refuse("its custom bitlinks are not a list of short URLs")
	}
	list = append(list, first)
	counted := in.wants(first)
	for _, custom := range customs {
		host, path := splitShortURL(trim(custom))
		e := first
		if e.Code, e.domain, e.onDefault = path, domainOf(host), host == ""; path == "" {
			e.refuseRoot(custom)
		} else if e.Code == first.Code && e.domain == first.domain {
			continue
		}
		if counted {
			e.Clicks = 0
		}
		list, counted = append(list, e), counted || in.wants(e)
	}
	return list
}

func (in *interpreter) entry(r record) entry {
	e := entry{Row: Row{Line: r.line}}
	for _, columns := range r.columns.at {
		if slices.ContainsFunc(columns, func(column int) bool { return !utf8.ValidString(r.cell(column)) }) {
			e.refuse("it has bytes that are not UTF-8; if the whole file has another encoding, name it with --encoding")
		}
	}
	e.URL, e.Title = r.value(fieldURL), in.title(r)
	e.OldOwner = r.value(fieldOwner)
	e.readAddress(r)
	var ok bool
	if e.Tags, ok = splitList(r.value(fieldTags), r.columns.dialect.tagSeparator); !ok {
		e.refuse("its tags are not a list of words")
	}
	e.CreatedAt, e.ExpiresAt = in.time(&e, r, fieldCreatedAt), in.time(&e, r, fieldExpiresAt)
	e.Clicks = in.count(&e, r, fieldClicks) + in.count(&e, r, fieldImportedClicks)
	e.readState(r)
	in.readLimit(&e, r)
	e.readSection(r)
	if e.URL == "" && !e.Purged {
		e.refuse("it has no destination")
	}
	return e
}

// title makes one line, since a title scraped from a page, or typed in a sheet, should not cost a link its import.
func (in *interpreter) title(r record) string {
	title := r.value(fieldTitle)
	if r.columns.dialect.ours() || !strings.ContainsAny(title, "\t\r\n") {
		return title
	}
	in.joinedTitles = true
	return strings.Join(strings.Fields(title), " ")
}

func (in *interpreter) time(e *entry, r record, f field) time.Time {
	t, err := in.dates.read(r.text(f), r.line)
	if f == fieldExpiresAt && err == nil && in.dates.dayOnly {
		in.dayExpiry.keep(sighting{r.line, r.text(f)})
		// Under "expires in", 86400 is seconds rather than a spreadsheet's day.
		if name := r.columns.names[r.columns.at[f][0]]; isDigits(r.text(f)) &&
			(strings.HasSuffix(name, "in") || strings.HasSuffix(name, "seconds")) {
			err = errNotDate
		}
	}
	e.refuseValue(r, f, err)
	return t
}

func (in *interpreter) count(e *entry, r record, f field) int64 {
	n, err := in.counts.read(r.text(f), r.columns.isJSON)
	e.refuseValue(r, f, err)
	return n
}

func (e *entry) refuseValue(r record, f field, err error) {
	if err != nil {
		e.refuse(
			fmt.Sprintf(
				"%s in %s %v (--map %s= ignores the column)",
				shown(r.text(f)), r.columns.label(r.columns.at[f][0]), err, f,
			),
		)
	}
}
