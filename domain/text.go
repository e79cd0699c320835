package domain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type (
	// A Title describes a link to those who may read it. No public page shows it.
	Title string
	// A Tag groups an owner's links. Tags are case-sensitive.
	Tag string
	// A Reason says why a change was made. The link's owner can read it.
	Reason string
	// A Note is a reviewer's remark, which the link's owner cannot read.
	Note string
)

// The most characters in each kind of text, and the most tags on a link.
const (
	MaxTitleLength  = 512
	maxTagLength    = 64
	MaxTags         = 32
	maxReasonLength = 1000
	maxNoteLength   = 4000
)

// ParseTitle checks a title. It may be empty.
func ParseTitle(text string) (Title, error) {
	return parseText[Title]("title", text, MaxTitleLength, oneLine)
}

// ParseTags checks tags and drops repeats, keeping their order.
func ParseTags(texts []string) ([]Tag, error) {
	if len(texts) > MaxTags {
		return nil, invalid("too-long", "tags", "has %d entries; the limit is %d", len(texts), MaxTags)
	}
	var tags []Tag
	for _, text := range texts {
		tag, err := parseText[Tag]("tags", text, maxTagLength, oneLine)
		if err != nil {
			return nil, err
		}
		if tag == "" {
			return nil, InvalidValue("tags", "must not hold an empty tag")
		}
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

// ParseReason checks a reason. It may be empty.
func ParseReason(text string) (Reason, error) {
	return parseText[Reason]("reason", text, maxReasonLength, manyLines)
}

// ParseNote checks a reviewer's note. It may be empty.
func ParseNote(text string) (Note, error) {
	return parseText[Note]("note", text, maxNoteLength, manyLines)
}

// ParseLine trims one line of text given in the named field, and checks its characters and their number.
func ParseLine(field, text string, limit int) (string, error) {
	return parseText[string](field, text, limit, oneLine)
}

// These are the control characters that a text may hold.
const (
	oneLine   = ""
	manyLines = "\t\r\n"
)

// parseText trims the text given in the named field, and checks its characters and their number.
func parseText[T ~string](field, text string, limit int, allowedControls string) (T, error) {
	text = strings.TrimSpace(text)
	if !utf8.ValidString(text) {
		return "", InvalidValue(field, "is not valid UTF-8")
	}
	if length := utf8.RuneCountInString(text); length > limit {
		return "", invalid("too-long", field, "has %d characters; the limit is %d", length, limit)
	}
	for _, r := range text {
		if unicode.IsControl(r) && !strings.ContainsRune(allowedControls, r) {
			return "", InvalidValue(field, "must not hold control characters")
		}
	}
	return T(text), nil
}

func required(field string) *Refusal { return invalid("required", field, "is required") }
