package domain

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// MaxUTMLength is how many characters of a UTM value statistics keep.
const MaxUTMLength = 255

// UTM gives the value of a parameter such as utm_campaign, by its name without the prefix. It is one line of valid
// text, whatever bytes the destination has there, and is empty if there is none.
func (d Destination) UTM(name string) string {
	address, _, _ := strings.Cut(string(d), "#")
	_, query, _ := strings.Cut(address, "?")
	if !strings.Contains(query, "utm_") {
		return ""
	}
	parameters, _ := url.ParseQuery(query) // It keeps the pairs that it can read.
	value := []rune(strings.TrimSpace(parameters.Get("utm_" + name)))
	for i, r := range value {
		if unicode.IsControl(r) {
			value[i] = unicode.ReplacementChar
		}
	}
	return strings.TrimSpace(string(value[:min(len(value), MaxUTMLength)]))
}

// A Campaign is the utm_campaign of a link's own URL.
type Campaign string

// Labels are what statistics group a link's clicks by. A click keeps those that its link had at the time.
type Labels struct {
	Tags     []Tag
	Campaign Campaign
}

// Labels gives the link's present ones.
func (l Link) Labels() Labels { return Labels{Tags: l.Tags, Campaign: Campaign(l.URL.UTM("campaign"))} }

// Equal reports whether the labels are the same.
func (l Labels) Equal(other Labels) bool {
	return l.Campaign == other.Campaign && slices.Equal(l.Tags, other.Tags)
}

// A RevisionRange is a link's revisions from First to Last, both included.
type RevisionRange struct {
	First, Last Revision
}

// LatestRevision ends a range that takes in every revision to come.
const LatestRevision Revision = math.MaxUint32

// Compare is negative if the range is before the revision, positive if it is after it, and 0 if it holds it.
func (r RevisionRange) Compare(revision Revision) int {
	switch {
	case r.Last < revision:
		return -1
	case r.First > revision:
		return 1
	}
	return 0
}
