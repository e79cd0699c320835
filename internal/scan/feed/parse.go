package feed

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// No destination is nearly so long.
const maxLineBytes = 64 << 10

// A list is what was read from one source.
type list struct {
	entries              []entry
	readable, unreadable int // lines, other than blanks, comments and headers
	firstUnreadable      int
}

// parse recognises a feed's format by its content. Its errors give line numbers, never text.
func parse(content []byte) (list, error) {
	text := decode(content)
	if strings.HasPrefix(trim(text), "<") {
		return list{}, errors.New("holds HTML or XML, not a feed")
	}
	var (
		result list
		table  *layout
		cutOff bool
		number int
	)
	for line := range strings.Lines(text) {
		number++
		if len(line) > maxLineBytes {
			result.add(number, nil, false)
			continue
		}
		line = trim(line)
		if table == nil {
			var isHeader bool
			table, isHeader = recogniseTable(line)
			if isHeader {
				continue
			}
		}
		if isBlankOrComment(line) {
			continue
		}
		var entries []entry
		var readable bool
		if table != nil {
			fields := split(line, table.separator)
			cutOff = len(fields) < table.width
			entries, readable = table.parseRow(fields)
		} else {
			entries, readable = parseLine(line)
		}
		result.add(number, entries, readable)
	}
	switch {
	case result.unreadable > result.readable:
		return list{}, fmt.Errorf(
			"%d of %d lines are neither a URL nor a host below a public suffix, the first being line %d",
			result.unreadable, result.unreadable+result.readable, result.firstUnreadable,
		)
	case cutOff && !strings.HasSuffix(text, "\n"):
		return list{}, errors.New("is cut off in the middle of a row")
	}
	return result, nil
}

func (l *list) add(lineNumber int, entries []entry, readable bool) {
	if readable {
		l.readable++
		l.entries = append(l.entries, entries...)
		return
	}
	if l.unreadable == 0 {
		l.firstUnreadable = lineNumber
	}
	l.unreadable++
}

// isBlankOrComment allows for the quotes and separators that a spreadsheet adds to such lines.
func isBlankOrComment(line string) bool {
	line = strings.TrimLeft(line, "\",; \t")
	return line == "" || line[0] == '#' || line[0] == '!'
}

// A comment needs a space before it, as a URL can have a fragment.
var trailingComment = regexp.MustCompile(`[\s\p{Zs}]#.*`)

// parseLine reads a URL, a host, or a line of a hosts file.
func parseLine(line string) (entries []entry, readable bool) {
	line = trim(trailingComment.ReplaceAllString(line, ""))
	if strings.HasPrefix(line, `"`) {
		if fields := split(line, ','); len(fields) == 1 {
			line = fields[0]
		}
	}
	if words := strings.FieldsFunc(line, unicode.IsSpace); len(words) > 1 {
		if _, err := netip.ParseAddr(words[0]); err == nil {
			return parseHostsLine(words[1:])
		}
	}
	return parseEntry(line)
}

func parseHostsLine(names []string) (entries []entry, readable bool) {
	for _, name := range names {
		if isOwnMachine(name) {
			readable = true
		} else if host, ok := parseHost(name); ok {
			entries = append(entries, host)
			readable = true
		}
	}
	return entries, readable
}

// isOwnMachine reports the names with which hosts files begin.
func isOwnMachine(name string) bool {
	name = strings.ToLower(name)
	usual := []string{"localhost", "localhost.localdomain", "local", "broadcasthost", "0.0.0.0"}
	isIPv6Name := strings.HasPrefix(name, "ip6-") && !strings.Contains(name, ".")
	return isIPv6Name || slices.Contains(usual, name)
}
