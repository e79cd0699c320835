package linkfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"linkledger/wire"
)

// A mapper turns records into links. It remembers what it had to assume, so each pass over a file has its own copy.
type mapper struct {
	times  timeParser
	counts countParser
	// domain, unless empty, is the only old domain whose links are wanted.
	domain string
	hosts  registeredHosts
	// joinedTitles is set once a title has lost a line break.
	joinedTitles bool
	// dateOnlyExpiry is the first expiry with no time of day.
	dateOnlyExpiry excerpt
	// rows is reused for each answer of mapRecord.
	rows []mappedRow
}

// A mappedRow is a Row, with what only this package needs to know of it.
type mappedRow struct {
	Row
	// domain is the old one, if the row shows it. It may be shown even for a row that is on the default.
	domain          string
	onDefaultDomain bool
	// foreignHost is the old domain if no short domain here has it, so that its links join the default one.
	foreignHost string
	// printedHost is that of the short URL, which a column of domains may contradict.
	printedHost string
	// unreadable means that nothing is known but the line.
	unreadable   bool
	unknownState bool
	// isRoot means that its short URL has no path, which is not the same as having no code.
	isRoot bool
}

// refuse keeps the first reason.
func (row *mappedRow) refuse(format string, values ...any) {
	if row.Refusal == "" {
		row.Refusal = fmt.Sprintf(format, values...)
	}
}

// isWanted applies --domain. A row that cannot be read may be of any domain.
func (m *mapper) isWanted(row mappedRow) bool {
	return m.domain == "" || row.unreadable ||
		row.domain == m.domain || row.onDefaultDomain && m.domain == defaultDomain
}

// mapRecord gives a record's link, and one more for each of Bitly's custom links. A skipped record has none.
// The answer is valid until the next call.
func (m *mapper) mapRecord(r record) []mappedRow {
	if r.skipped != "" {
		return nil
	}
	if r.problem == "" {
		r.problem = r.columns.ambiguity
	}
	if r.problem != "" {
		return []mappedRow{{Row: Row{Line: r.line, Refusal: r.problem}, unreadable: true}}
	}
	first := m.mapLink(r)
	customLinks, ok := splitList(r.value(fieldCustomLinks), "")
	if !ok {
		first.refuse("its custom bitlinks are not a list of short URLs")
	}
	m.rows = append(m.rows[:0], first)
	// The clicks are those of all the names together, so only the first that is wanted gets them.
	clicksTaken := m.isWanted(first)
	for _, shortURL := range customLinks {
		row := first.withShortURL(shortURL)
		m.hosts.place(&row)
		if row.Code != "" && row.Code == first.Code && row.domain == first.domain {
			continue
		}
		if clicksTaken {
			row.Clicks = 0
		}
		clicksTaken = clicksTaken || m.isWanted(row)
		m.rows = append(m.rows, row)
	}
	return m.rows
}

// mapLink reads every field. Where several are wrong, the first is the reason for the refusal.
func (m *mapper) mapLink(r record) mappedRow {
	row := mappedRow{Row: Row{
		ImportLink: wire.ImportLink{URL: r.value(fieldURL), Title: m.title(r), ExternalID: r.value(fieldExternalID)},
		OldOwner:   r.value(fieldOwner),
		Line:       r.line,
	}}
	isGarbled := func(column int) bool { return !utf8.ValidString(r.cell(column)) }
	for _, columns := range r.columns.at {
		if slices.ContainsFunc(columns, isGarbled) {
			row.refuse("it has bytes that are not UTF-8; if the whole file has another encoding, " +
				"name it with --encoding")
		}
	}
	row.readCode(r)
	m.hosts.place(&row)
	var ok bool
	if row.Tags, ok = splitList(r.value(fieldTags), r.columns.dialect.tagSeparator); !ok {
		row.refuse("its tags are not a list of words")
	}
	row.CreatedAt = m.time(&row, r, fieldCreatedAt)
	row.ExpiresAt = m.time(&row, r, fieldExpiresAt)
	row.Clicks = m.count(&row, r, fieldClicks) + m.count(&row, r, fieldImportedClicks)
	m.readLimits(&row, r)
	row.readRouting(r)
	row.readState(r)
	// A heading such as "Banned links" is not applied to the row, since which state it means would be a guess.
	if r.closedBy.exists() && row.Redirects() {
		row.unknownState = true
		row.refuse("it is under %s, but its row leaves it open; "+
			"give its state in a column such as status or, if it is open, remove that heading", r.closedBy)
	}
	if row.URL == "" && !row.Purged {
		row.refuse("it has no destination")
	}
	return row
}

// title makes one line, since a title scraped from a page, or typed in a sheet, should not cost a link its import.
func (m *mapper) title(r record) string {
	title := r.value(fieldTitle)
	if r.columns.dialect.isOurs() || !strings.ContainsAny(title, "\t\r\n") {
		return title
	}
	m.joinedTitles = true
	return strings.Join(strings.Fields(title), " ")
}

// time reads a field, or refuses the row.
func (m *mapper) time(row *mappedRow, r record, f field) time.Time {
	cell := excerpt{r.line, r.text(f)}
	t, err := m.times.parse(cell)
	if f == fieldExpiresAt && err == nil && m.times.wasDateOnly {
		m.dateOnlyExpiry = cmp.Or(m.dateOnlyExpiry, cell)
		// Under "expires in", 86400 is a number of seconds rather than a spreadsheet's day.
		header := r.columns.nameOf(f)
		if isDigits(cell.text) && (strings.HasSuffix(header, "in") || strings.HasSuffix(header, "seconds")) {
			err = errNotDate
		}
	}
	row.refuseIfBad(r, f, err)
	return t
}

// count reads a field, or refuses the row.
func (m *mapper) count(row *mappedRow, r record, f field) int64 {
	n, err := m.counts.parse(r.text(f), r.columns.isJSON)
	row.refuseIfBad(r, f, err)
	return n
}

func (row *mappedRow) refuseIfBad(r record, f field, err error) {
	if err != nil {
		row.refuse("%s in %s %v (--map %s= ignores the column)",
			quote(r.text(f)), r.columns.label(r.columns.at[f][0]), err, f)
	}
}
