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

const (
	maxTitleLength  = 512
	maxTagLength    = 64
	maxTags         = 32
	maxReasonLength = 1000
	maxNoteLength   = 4000
)

// ParseTitle checks a title. It may be empty.
func ParseTitle(text string) (Title, error) {
	line, err := ParseLine("title", text, maxTitleLength)
	return Title(line), err
}

// ParseTags checks tags and drops repeats, keeping their order.
func ParseTags(texts []string) ([]Tag, error) {
	if len(texts) > maxTags {
		return nil, invalid("too-long", "tags", "has %d entries; the limit is %d", len(texts), maxTags)
	}
	var tags []Tag
	for _, text := range texts {
		line, err := ParseLine("tags", text, maxTagLength)
		if err != nil {
			return nil, err
		}
		if line == "" {
			return nil, InvalidValue("tags", "must not hold an empty tag")
		}
		if !slices.Contains(tags, Tag(line)) {
			tags = append(tags, Tag(line))
		}
	}
	return tags, nil
}

// ParseReason checks a reason. It may be empty.
func ParseReason(text string) (Reason, error) {
	text, err := parseText("reason", text, maxReasonLength, "\t\r\n")
	return Reason(text), err
}

// ParseNote checks a reviewer's note. It may be empty.
func ParseNote(text string) (Note, error) {
	text, err := parseText("note", text, maxNoteLength, "\t\r\n")
	return Note(text), err
}

// ParseLine trims one line of text given in the named field, and checks its characters and their number.
func ParseLine(field, text string, limit int) (string, error) {
	return parseText(field, text, limit, "")
}

func parseText(field, text string, limit int, allowedControls string) (string, error) {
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
	return text, nil
}

func required(field string) *Refusal { return invalid("required", field, "is required") }
