package feed

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// A layout says where the columns of a URLhaus table are.
type layout struct {
	separator   rune
	url, status int // status is -1 if there is no such column
	width       int
}

var (
	headerPattern = regexp.MustCompile(`(?i)\burl[ _-]?status\b|\bdateadded\b`)
	// A row begins with its id and its date.
	rowPattern = regexp.MustCompile(`^"?[0-9]+"? *([,;\t]) *"?[0-9]`)
)

// recogniseTable gives a layout if the line is URLhaus's header, which may be commented, or one of its rows.
func recogniseTable(line string) (table *layout, isHeader bool) {
	if headerPattern.MatchString(line) {
		for _, separator := range ",;\t|" {
			names := split(strings.ToLower(strings.TrimLeft(line, "# ")), separator)
			for i, name := range names {
				names[i] = strings.NewReplacer("#", "", " ", "", "_", "", "-", "").Replace(name)
			}
			if url := slices.Index(names, "url"); url >= 0 {
				return &layout{
					separator: separator,
					url:       url,
					status:    slices.Index(names, "urlstatus"),
					width:     len(names),
				}, true
			}
		}
	}
	if match := rowPattern.FindStringSubmatch(line); match != nil {
		separator := rune(match[1][0])
		if fields := split(line, separator); len(fields) > 3 && schemePattern.MatchString(fields[2]) {
			return &layout{separator: separator, url: 2, status: 3, width: len(fields)}, false
		}
	}
	return nil, false
}

// parseRow leaves out a URL that is offline. A feed blocks without review, and
// such a URL is often on a hacked site that has since been cleaned.
func (l layout) parseRow(fields []string) (entries []entry, readable bool) {
	if len(fields) <= max(l.url, l.status) {
		return nil, false
	}
	entries, readable = parseEntry(fields[l.url])
	if l.status >= 0 && strings.EqualFold(fields[l.status], "offline") {
		return nil, readable
	}
	return entries, readable
}

var spaceAfterField = regexp.MustCompile(`" +([,;\t|])`)

// split gives no fields for a malformed line. Each line is read alone, so that a stray quote cannot swallow the next.
func split(line string, separator rune) []string {
	if strings.Contains(line, `" `) {
		line = spaceAfterField.ReplaceAllString(line, `"$1`)
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma = separator
	reader.TrimLeadingSpace = separator != '\t'
	fields, err := reader.Read()
	if err != nil {
		return nil
	}
	for i, field := range fields {
		fields[i] = trim(field)
	}
	return fields
}
