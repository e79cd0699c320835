package linkfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

const bannedReason = "It was banned before it was moved here."

func parseFlag(text string) (set, understood bool) {
	switch word := strings.ToLower(text); {
	case isBlank(text), oneOf(word, "false no n f 0 0.0 off falsch faux falso nein non"):
		return false, true
	case oneOf(word, "true yes y t 1 1.0 on x wahr vrai verdadero ja oui"):
		return true, true
	}
	return false, false
}

// readState reads every column that can close a link. It needs the expiry to have been read.
func (e *entry) readState(r record) {
	// Blocks come first, so that a status or a flag adds one only if there is none.
	for f := fieldBlocks; f >= fieldPermanent; f-- {
		for _, column := range r.columns.at[f] {
			if text := r.cell(column); !e.applyState(f, text, r.columns.dialect) {
				e.unknownState = true
				e.refuse(
					fmt.Sprintf(
						"%s is %s, which is not understood; mend it, or ignore the column with --map %s=",
						r.columns.label(column), shown(text), f,
					),
				)
			}
		}
	}
}

func (e *entry) applyState(f field, text string, d dialect) (understood bool) {
	switch f {
	case fieldBlocks:
		return e.applyBlocks(text)
	case fieldStatus:
		return e.applyStatus(text, d)
	}
	set, understood := parseFlag(text)
	switch {
	case f == fieldPassword:
		// Anything but a plain no may be the password itself.
		e.Protected = e.Protected || set || !understood
		return true
	case f == fieldRestricted:
		// Anything but a plain no or an empty list is a condition, such as the addresses that are let in.
		if set || !understood && !oneOf(text, "[] {}") {
			e.restrict(domain.RestrictionAccess)
		}
		return true
	case f == fieldEnabled:
		e.Disabled = e.Disabled || !set
		return understood && !isBlank(text)
	case !understood && strings.HasPrefix(text, "0000-00-00"):
		return true
	case !understood && f.isState():
		// A column such as deleted_at has a time in place of a flag.
		when, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
		// A day yet to come is an expiry, not a sign that the link has expired.
		understood = err == nil && (f != fieldExpired || when.Before(time.Now()))
		set = understood
	}
	if set && f == fieldExpired {
		return e.applyStatus("expired", d)
	}
	if set {
		e.set(f)
	}
	return understood
}

func (e *entry) set(f field) {
	switch f {
	case fieldPermanent:
		e.Permanent = true
	case fieldDisabled:
		e.Disabled = true
	case fieldDeleted:
		e.Deleted = true
	case fieldPurged:
		e.Purged = true
	case fieldBanned:
		if len(e.Blocks) == 0 {
			e.Blocks = []wire.ImportBlock{{Reason: bannedReason}}
		}
	}
}

func (e *entry) applyBlocks(text string) bool {
	if isBlank(text) {
		return true
	}
	var blocks []wire.ImportBlock
	err := json.Unmarshal([]byte(text), &blocks)
	e.Blocks = append(e.Blocks, blocks...)
	return err == nil
}

// applyStatus does not understand 0 and 1, which products use both ways round.
func (e *entry) applyStatus(text string, d dialect) bool {
	switch word := fold(text); {
	case isBlank(text), oneOf(word, "active enabled live ok on open published public 302 307"):
	case oneOf(word, "301 308"):
		e.set(fieldPermanent)
	case oneOf(word, "disabled inactive deactivated paused off draft unpublished"):
		e.set(fieldDisabled)
	case oneOf(word, "deleted removed trashed trash"):
		e.set(fieldDeleted)
	case word == "purged":
		e.set(fieldPurged)
	case fieldBanned.rank(word) == 0 && len(word) <= len("suspended") || oneOf(word, "abuse malware"):
		e.set(fieldBanned)
	case oneOf(word, "protected password passwordprotected"):
		e.Protected = true
	case word == "expired":
		// Elsewhere a link can also expire by its clicks, and then no date keeps it closed.
		if e.ExpiresAt.IsZero() || !d.ours() && e.ExpiresAt.After(time.Now()) {
			e.set(fieldDisabled)
		}
	default:
		return false
	}
	return true
}
