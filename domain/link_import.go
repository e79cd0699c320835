package domain

import (
	"slices"
	"strconv"
	"time"
)

const (
	// clockAllowance is how far ahead a creation time may be, as when a file's zone was not known.
	clockAllowance = 24 * time.Hour
	maxBlocks      = 32
)

// routes are the names that a visit could not reach.
var routes = []Code{"api", "console", "healthz", "readyz"}

// ParseImportedCode checks a name that is already in use elsewhere. It never alters it.
// An admin may bring any that a visit can reach; anyone else, only what could be an alias.
func ParseImportedCode(by Caller, text string) (Code, error) {
	code, valid := ParseCode(text)
	_, aliasErr := ParseAlias(text)
	switch {
	case !valid && len(text) > maxCodeLength:
		return "", invalid("code-invalid", "code", "has %d characters; the limit is %d", len(text), maxCodeLength)
	case !valid:
		return "", invalid("code-invalid", "code", "%q may hold only the letters A-Z and a-z, digits, - and _", text)
	case slices.Contains(routes, code):
		return "", invalid("code-reserved", "code", "%q is one of this service's own addresses", text)
	case aliasErr != nil && !by.Has(RoleAdmin):
		return "", invalid("code-needs-admin", "code",
			"%q is too short, too long or too like a reserved word for an alias; an admin can import it", text)
	}
	return code, nil
}

// An ImportedLink is a link as it stood elsewhere, with each value already parsed. Its expiry may be in the past.
type ImportedLink struct {
	NewLink
	// CreatedAt is zero if it is not known.
	CreatedAt                            time.Time
	Clicks                               int64
	Disabled, Protected, Deleted, Purged bool
	Restrictions                         []Restriction
	Blocks                               []ImportedBlock
}

// An ImportedBlock is one reason for which a link was banned.
type ImportedBlock struct {
	Reason Reason
	Ground Ground
}

// Check refuses values that cannot be true.
func (i ImportedLink) Check(now time.Time) error {
	switch {
	case i.CreatedAt.After(now.Add(clockAllowance)):
		return InvalidValue("createdAt", "is in the future: "+i.CreatedAt.Format(time.RFC3339))
	case i.Clicks < 0:
		return InvalidValue("importedClicks", "must not be negative")
	case len(i.Blocks) > maxBlocks:
		return invalid("too-long", "blocks", "has %d entries; the limit is %d", len(i.Blocks), maxBlocks)
	case i.Purged && i.Alias == "":
		return required("code")
	}
	return nil
}

// Import gives the events that issue the link in its old state. They are one append, so it is never open in between.
func (i ImportedLink) Import(code Code, now time.Time) []Event {
	created := i.Create(code, now)
	created.Imported = true
	created.ImportedClicks = i.Clicks
	if !i.CreatedAt.IsZero() {
		created.CreatedAt = i.CreatedAt
	}
	events := []Event{created}
	if reason := i.restrictedReason(); reason != "" {
		events = append(events, LinkDisabled{Reason: reason})
	} else if i.Disabled {
		events = append(events, LinkDisabled{Reason: "it was switched off before its import"})
	}
	if i.Deleted {
		events = append(events, LinkDeleted{Reason: "it was deleted before its import"})
	}
	for n, block := range i.Blocks {
		if block.Reason == "" {
			block.Reason = "It was banned before it was moved here."
		}
		events = append(events, LinkBlocked{
			BlockID: BlockID("import-" + strconv.Itoa(n+1)),
			Source:  SourceImport,
			Ground:  block.Ground,
			Reason:  block.Reason,
		})
	}
	if i.Purged {
		events = append(events, LinkPurged{Reason: "it was purged before its import"})
	}
	return events
}

// MatchedBy judges an existing link that has the imported link's code: either it is that same link, or the import is
// refused. It may have been edited since an earlier import, so it is given both as it was created and as it is now.
// Another account's link matches only for an admin.
func (i ImportedLink) MatchedBy(by Caller, first, current Link, now time.Time) error {
	taken := func(why string) error {
		return &Refusal{
			Kind:    Conflict,
			Cause:   "code-taken",
			Field:   "code",
			Message: "code " + strconv.Quote(string(current.Code)) + " is taken " + why + ", which was left as it is",
		}
	}
	restricted := i.restrictedReason() != "" || len(i.Blocks) > 0
	switch {
	case current.Owner != by.Account && !by.Has(RoleAdmin):
		return taken("by another account's link")
	case i.Purged && current.Purged:
		return nil
	case i.Purged || (i.URL != first.URL && i.URL != current.URL):
		return taken("by a link to another destination")
	case restricted && current.Status(now) == StatusActive && first.Status(first.CreatedAt) == StatusActive:
		return taken("by an open link, though this one is banned, has a password or is restricted")
	}
	return nil
}
