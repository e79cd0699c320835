package linkfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"linkledger/wire"
)

// A mapper turns records into links. It remembers what it had to assume, so each pass over a file has its own copy.
type mapper struct {
	times timeParser
	// domain, unless empty, is the only old domain whose links are wanted.
	domain string
	hosts  registeredHosts
	// knowsEncoding means that the user named it. sawOtherEncoding is set once a cell is not UTF-8.
	knowsEncoding, sawOtherEncoding bool
	// changes are the ways in which links differ from their rows.
	changes []change
	// rows is reused for each answer of mapRecord.
	rows []mappedRow
}

// A change is something that the user should know of some rows.
type change struct {
	what  string
	rows  int
	first excerpt
}

func (m *mapper) note(what string, cell excerpt) {
	i := slices.IndexFunc(m.changes, func(c change) bool { return c.what == what })
	if i < 0 {
		i = len(m.changes)
		m.changes = append(m.changes, change{what: what, first: cell})
	}
	m.changes[i].rows++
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
	// A column "Custom link" may say only whether the link is one.
	customLinks := slices.DeleteFunc(splitList(r.value(fieldCustomLinks), ""), isYesOrNo)
	m.rows = m.rows[:0]
	// A row that has only custom links needs no new code.
	if first.Code != "" || first.Refusal != "" || len(customLinks) == 0 {
		m.rows = append(m.rows, first)
	}
	// The clicks are those of all the names together, so only the first that is wanted gets them.
	clicksTaken := slices.ContainsFunc(m.rows, m.isWanted)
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
		ImportLink: wire.ImportLink{ExternalID: r.value(fieldExternalID)},
		OldOwner:   r.value(fieldOwner),
		Line:       r.line,
	}}
	m.checkEncoding(&row, r)
	m.readDestination(&row, r)
	m.readCode(&row, r)
	m.hosts.place(&row)
	m.readDetails(&row, r)
	m.readLimits(&row, r)
	m.readRouting(&row, r)
	row.readState(r)
	// Browsers would keep the first answer of a permanent link, so the server refuses one whose answer can vary.
	if row.Permanent && row.varies() {
		row.Permanent = false
		m.note("Permanent links that have a limit, a start or a rule became temporary", r.excerpt(fieldURL))
	}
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

// exactFields must be read right or not at all.
var exactFields = []field{
	fieldURL, fieldCode, fieldShortURL, fieldDomain, fieldCustomLinks, fieldOwner, fieldShortDomain, fieldPath,
	fieldFallbackURL, fieldTargets, fieldIOS, fieldAndroid, fieldDesktop, fieldCountries, fieldExternalID,
}

// checkEncoding refuses a row whose addresses depend on a guess at the encoding. Once some of a file is not UTF-8,
// the rest may look like it only by chance.
func (m *mapper) checkEncoding(row *mappedRow, r record) {
	if slices.ContainsFunc(r.cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		m.sawOtherEncoding = true
	}
	inDoubt := m.sawOtherEncoding && !m.knowsEncoding
	for _, f := range exactFields {
		if text := r.text(f); !isASCII(text) && (inDoubt || strings.ContainsRune(text, utf8.RuneError)) {
			row.refuse("its %s has letters whose encoding is not known; name the file's with --encoding, "+
				"such as windows-1252, windows-1251, macintosh or utf-8", f)
		}
	}
}

func (row *mappedRow) refuseIfBad(r record, f field, err error) {
	if err != nil {
		row.refuse("%s in %s %v (--map %s= ignores the column)",
			quote(r.text(f)), r.columns.label(r.columns.columnOf(f)), err, f)
	}
}
