package linkfile

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"

	"linkledger/domain"
	"linkledger/wire"
)

// tagSeparators are in order of preference: a cell is split on the first that it has.
const tagSeparators = ",|;"

// readDetails reads what only describes a link. None of it costs a link its import: what cannot be kept is noted.
func (m *mapper) readDetails(row *mappedRow, r record) {
	row.Title = m.title(r)
	row.Tags = m.tags(r)
	created, err := m.times.parse(r.excerpt(fieldCreatedAt))
	// The server allows a day, for a file whose zone is not known.
	if err != nil || time.Until(created) > 24*time.Hour || !created.IsZero() && created.Unix() < 0 {
		m.note("Creation times that are unreadable, before 1970 or to come were left out", r.excerpt(fieldCreatedAt))
	} else {
		row.CreatedAt = created
	}
	for _, f := range []field{fieldClicks, fieldImportedClicks} {
		clicks, ok := parseCount(r.text(f))
		if !ok {
			m.note("Click totals that are not whole numbers were left out", r.excerpt(f))
		}
		row.Clicks += clicks
	}
}

// titleBreak matches a run of spaces and control characters.
var titleBreak = regexp.MustCompile(`[ \p{Cc}]+`)

// title gives one line that is short enough.
func (m *mapper) title(r record) string {
	title := asUTF8(r.value(fieldTitle))
	if r.columns.dialect.hasHTMLTitles {
		title = html.UnescapeString(title)
	}
	if strings.ContainsFunc(title, unicode.IsControl) {
		m.note("Line breaks, tabs and control characters in titles became spaces", r.excerpt(fieldTitle))
		title = strings.Trim(titleBreak.ReplaceAllString(title, " "), " ")
	}
	if len(title) > domain.MaxTitleLength && len([]rune(title)) > domain.MaxTitleLength {
		m.note("Titles that are too long were shortened", r.excerpt(fieldTitle))
		title = string([]rune(title)[:domain.MaxTitleLength-1]) + "…"
	}
	return title
}

// tags gives those that a link can have.
func (m *mapper) tags(r record) []string {
	tags := splitList(asUTF8(r.value(fieldTags)), r.columns.dialect.tagSeparator)
	if _, err := domain.ParseTags(tags); err == nil {
		return tags
	}
	m.note("Tags that are too long, too many or not plain text were left out", r.excerpt(fieldTags))
	tags = slices.DeleteFunc(tags, func(tag string) bool {
		_, err := domain.ParseTags([]string{tag})
		return err != nil
	})
	return tags[:min(len(tags), domain.MaxTags)]
}

// splitList reads a JSON array, or values on their own lines or with a separator, which is guessed if it is empty.
func splitList(text, separator string) []string {
	if text == "" {
		return nil
	}
	var items []any
	if separator == "" && text[0] == '[' && json.Unmarshal([]byte(text), &items, lenient...) == nil {
		return nonEmpty(wire.Map(items, itemText))
	}
	for _, candidate := range tagSeparators + "\n" {
		if separator == "" && strings.ContainsRune(text+"\n", candidate) {
			separator = string(candidate)
		}
	}
	return nonEmpty(wire.Map(strings.Split(strings.ReplaceAll(text, "\n", separator), separator), trim))
}

// itemText takes a string, a number or an object with a name, as in ["food", 2026, {"name": "print"}].
func itemText(item any) string {
	if object, isObject := item.(map[string]any); isObject {
		item = object["name"]
	}
	if item == nil {
		return ""
	}
	return fmt.Sprint(item)
}

// TagNeedsQuotes reports whether a tag would be misread unless it is written in a JSON array.
func TagNeedsQuotes(tag string) bool {
	return strings.ContainsAny(tag, tagSeparators+"[\r\n") || tag != trim(tag)
}
