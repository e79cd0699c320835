package domain

import (
	"cmp"
	"fmt"
	"strings"
)

const (
	// MaxTargets is how many targets a link may have.
	MaxTargets = 20
	// maxTargetBytes bounds their URLs together. Read models rewrite a link whole at each change, so one owner with
	// twenty of the longest URLs could hold up everyone's lists and sweeps.
	maxTargetBytes = 16 << 10
)

// CheckTargetBytes refuses targets whose URLs are too long together.
func CheckTargetBytes(targets []Target) error {
	total := 0
	for _, target := range targets {
		total += len(target.URL)
	}
	if total > maxTargetBytes {
		return invalid("too-long", "targets", "has URLs of %d bytes together; the limit is %d", total, maxTargetBytes)
	}
	return nil
}

// A Target is the destination of the visitors who meet a condition.
type Target struct {
	When Condition   `json:"when"`
	URL  Destination `json:"url"`
}

// TargetField names a part of the target at an index, as a refusal does: targets[0].url.
func TargetField(index int, part string) string { return fmt.Sprintf("targets[%d].%s", index, part) }

// A Condition holds for a visitor who has each of its traits that is not empty.
type Condition Traits

// ParseCondition checks the condition of the target at an index.
func ParseCondition(index int, text TraitsText) (Condition, error) {
	field := TargetField(index, "when")
	traits, err := text.Parse(field + ".")
	if err == nil && traits == (Traits{}) {
		err = invalid("required", field, "needs at least one of os, device, country and language")
	}
	return Condition(traits), err
}

// HoldsFor reports whether a visitor meets the condition. A trait that is not known meets none.
func (c Condition) HoldsFor(visitor Traits) bool {
	return cmp.Or(c.OS, visitor.OS) == visitor.OS &&
		cmp.Or(c.Device, visitor.Device) == visitor.Device &&
		cmp.Or(c.Country, visitor.Country) == visitor.Country &&
		(c.Language == "" || c.Language.covers(visitor.Language))
}

// String puts the condition into words that follow "visitors", as in "on iOS, in Germany".
func (c Condition) String() string {
	var parts []string
	if c.OS != "" {
		parts = append(parts, "on "+c.OS.Name())
	}
	if c.Device != "" {
		parts = append(parts, "on a "+c.Device.Name())
	}
	if c.Country != "" {
		parts = append(parts, "in "+c.Country.Name())
	}
	if c.Language != "" {
		parts = append(parts, "who prefer "+c.Language.Name())
	}
	return strings.Join(parts, ", ")
}
