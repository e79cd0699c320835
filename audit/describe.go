package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
)

// A Description is an event in words, for the console and the CLI alike.
type Description struct {
	Heading string
	Facts   []Fact
}

// A Fact is one field of an event.
type Fact struct {
	// Name is the field's name in the event.
	Name         string
	Label, Value string
	// Verbatim marks a URL or an ID, which is shown as code.
	Verbatim bool
	// Withheld means that the reader may not see the value, or that it was erased. Value then says so.
	Withheld bool
}

// leadingFields come first, in this order. Any other follows, so that a new field is shown with no change here.
var leadingFields = []string{
	"url",
	"fallbackUrl",
	"conditions",
	"targetUrls",
	"outcome",
	"status",
	"name",
	"title",
	"tags",
	"expiresAt",
	"statement",
	"reason",
	"note",
}

// fieldLabels has the labels that differ from their fields' names.
var fieldLabels = map[string]string{
	"url":              "Destination",
	"fallbackUrl":      "Fallback",
	"conditions":       "For visitors",
	"targetUrls":       "Destinations",
	"externalId":       "External ID",
	"startsAt":         "Start",
	"maxVisits":        "Visit limit",
	"code":             "Link",
	"codes":            "Links",
	"createdAt":        "First created",
	"expiresAt":        "Expiry",
	"note":             "Private note",
	"blockIds":         "Blocks",
	"reportIds":        "Reports",
	"urlPrefix":        "URL prefix",
	"encryptionKeyIds": "Keys",
	"retiredKeyIds":    "Retired keys",
}

// Describe puts the entry into words, with timeText for its times.
func (e Entry) Describe(timeText func(time.Time) string) Description {
	description := Description{Heading: cmp.Or(headings[e.Type], words(string(e.Type)))}
	if string(e.Data["imported"]) == "true" {
		description.Heading = "Imported"
	}
	names := slices.AppendSeq(slices.Concat(e.Withheld, e.Erased), maps.Keys(e.Data))
	slices.SortFunc(names, compareFields)
	for _, name := range names {
		if !e.goesWithoutSaying(name) {
			description.Facts = append(description.Facts, e.fact(name, timeText))
		}
	}
	return description
}

// DescribeInHistory is Describe, without the facts that are plain from the link whose history the entry is in.
func (e Entry) DescribeInHistory(timeText func(time.Time) string) Description {
	description := e.Describe(timeText)
	description.Facts = slices.DeleteFunc(description.Facts, func(fact Fact) bool {
		return slices.Contains([]string{"code", "owner", "custom", "by", "author"}, fact.Name)
	})
	return description
}

// goesWithoutSaying reports whether a field only repeats the heading, or the event's own time.
func (e Entry) goesWithoutSaying(name string) bool {
	_, isImported := e.Data["imported"]
	return name == "imported" || (name == "createdAt" && e.Type == domain.LinkCreated{}.Type() && !isImported)
}

func compareFields(a, b string) int {
	rank := func(name string) int {
		if i := slices.Index(leadingFields, name); i >= 0 {
			return i
		}
		return len(leadingFields)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func (e Entry) fact(name string, timeText func(time.Time) string) Fact {
	fact := Fact{Name: name, Label: cmp.Or(fieldLabels[name], words(strings.TrimSuffix(name, "Id")))}
	if slices.Contains(e.Withheld, name) {
		fact.Withheld = true
		fact.Value = "(withheld from you)"
		return fact
	}
	if slices.Contains(e.Erased, name) {
		fact.Withheld = true
		fact.Value = "(erased)"
		return fact
	}
	fact.Value = cmp.Or(valueText(name, e.Data[name], timeText), "none")
	fact.Verbatim = strings.Contains(strings.ToLower(name), "url") || strings.Contains(name, "Id") || name == "evidence"
	return fact
}

func valueText(name string, value json.RawMessage, timeText func(time.Time) string) string {
	var at time.Time
	var text string
	var texts []string
	var conditions []domain.Condition
	var erased []domain.ErasedValue
	var fields map[string]json.RawMessage
	isTime := strings.HasSuffix(name, "At") || name == "restoredFrom"
	switch {
	case name == "expiresAt" && string(value) == "null":
		return "never"
	case isTime && json.Unmarshal(value, &at) == nil && !at.IsZero():
		return timeText(at)
	case json.Unmarshal(value, &text) == nil:
		return text
	case name == "conditions" && json.Unmarshal(value, &conditions) == nil:
		return numbered(conditions)
	case name == "values" && json.Unmarshal(value, &erased) == nil:
		for _, listed := range erased {
			texts = append(texts, fmt.Sprintf("%s of event %d of %s", listed.Name, listed.Revision, listed.Stream))
		}
		return strings.Join(texts, ", ")
	case name == "targetUrls" && json.Unmarshal(value, &texts) == nil:
		return numbered(texts)
	case json.Unmarshal(value, &texts) == nil:
		return strings.Join(texts, ", ")
	case json.Unmarshal(value, &fields) == nil:
		var parts []string
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			parts = append(parts, field+" "+valueText(field, fields[field], timeText))
		}
		return strings.Join(parts, ", ")
	case string(value) == "true":
		return "yes"
	case string(value) == "false":
		return "no"
	}
	return string(value)
}

// numbered lists the conditions or the URLs of targets, so that a reader can pair them.
func numbered[T domain.Condition | string](items []T) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = fmt.Sprintf("(%d) %v", i+1, item)
	}
	return strings.Join(parts, " ")
}

var innerCapital = regexp.MustCompile(`\B[A-Z]`)

// words turns a name such as publicKey into "Public key".
func words(name string) string {
	spaced := strings.ToLower(innerCapital.ReplaceAllString(name, " $0"))
	first := min(1, len(spaced))
	return strings.ToUpper(spaced[:first]) + spaced[first:]
}
