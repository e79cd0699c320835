package linkfile

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

const bannedReason = "It was banned before it was moved here."

// parseFlag reads yes or no, as programs and people write them.
func parseFlag(text string) (yes, understood bool) {
	word := strings.ToLower(text)
	yes = oneOf(word, "true yes y t 1 1.0 on x wahr vrai verdadero ja oui sí si sim")
	return yes, yes || isBlank(text) || oneOf(word, "false no n f 0 0.0 off falsch faux falso nein non nee não")
}

// isYesOrNo takes a blank for no.
func isYesOrNo(text string) bool {
	_, understood := parseFlag(text)
	return understood
}

// readState reads every column that can close a link, and whether it is permanent. The expiry and the limits must
// have been read.
func (row *mappedRow) readState(r record) {
	// Blocks come first, so that a status or a flag adds one only if there is none.
	for f := fieldBlocks; f >= fieldPermanent; f-- {
		for _, column := range r.columns.at[f] {
			if !row.applyState(f, r.cell(column), r.columns.dialect) {
				row.unknownState = true
				row.refuse("%s is %s, which is not understood; mend it, or ignore the column with --map %s=",
					r.columns.label(column), quote(r.cell(column)), f)
			}
		}
	}
}

// applyState applies one cell. It can close a link, but never opens one that another cell has closed.
func (row *mappedRow) applyState(f field, text string, d dialect) (understood bool) {
	yes, understood := parseFlag(text)
	switch {
	case f == fieldBlocks:
		return isBlank(text) || row.applyBlocks(text)
	case f == fieldStatus:
		return row.applyStatus(text, d)
	case f == fieldEnabled:
		row.Disabled = row.Disabled || !yes
		return understood && !isBlank(text)
	case understood:
	// Anything but a plain no may be the password itself.
	case f == fieldPassword:
		yes, understood = true, true
	// Anything but an empty list is a condition, such as the addresses that are let in.
	case f == fieldRestricted:
		yes, understood = !oneOf(text, "[] {}"), true
	case isZeroDate(text):
		return true
	// A column such as deleted_at has a time in place of a flag.
	case f.isState():
		yes = isTimeOfState(f, text)
		understood = yes
	}
	if yes {
		row.set(f, d)
	}
	return understood
}

// isTimeOfState reports whether a cell says when a link came into a state.
// Under "expired", a day yet to come is an expiry instead.
func isTimeOfState(f field, text string) bool {
	when, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return err == nil && (f != fieldExpired || when.Before(time.Now()))
}

// set puts the link in the state that a field names.
func (row *mappedRow) set(f field, d dialect) {
	switch f {
	case fieldPermanent:
		row.Permanent = true
	case fieldDisabled:
		row.Disabled = true
	case fieldDeleted:
		row.Deleted = true
	case fieldPurged:
		row.Purged = true
	case fieldPassword:
		row.Protected = true
	case fieldRestricted:
		row.restrict(domain.RestrictionAccess)
	case fieldBanned:
		if len(row.Blocks) == 0 {
			row.Blocks = []wire.ImportBlock{{Reason: bannedReason}}
		}
	// In other products a link can also expire by its clicks. No date would then keep it closed, so it is disabled.
	case fieldExpired:
		if row.ExpiresAt.IsZero() || !d.isOurs() && row.ExpiresAt.After(time.Now()) {
			row.Disabled = true
		}
	}
}

func (row *mappedRow) restrict(restriction domain.Restriction) {
	if !slices.Contains(row.Restrictions, string(restriction)) {
		row.Restrictions = append(row.Restrictions, string(restriction))
	}
}

// applyBlocks reads the JSON that our own export has in its column of blocks.
func (row *mappedRow) applyBlocks(text string) (understood bool) {
	var blocks []wire.ImportBlock
	err := json.Unmarshal([]byte(text), &blocks)
	row.Blocks = append(row.Blocks, blocks...)
	return err == nil
}

const openStatuses = "active enabled live ok on open published public 302 303 307"

// statusWords gives the other words of a column of statuses, by the state that they mean.
// 0 and 1 are not among them, since products use those both ways round.
var statusWords = [fieldCount]string{
	fieldPermanent: "301 308",
	fieldDisabled:  "disabled inactive deactivated paused off draft unpublished",
	fieldExpired:   "expired",
	fieldDeleted:   "deleted removed trashed trash",
	fieldPurged:    "purged",
	fieldBanned:    "banned ban blocked spam suspended flagged malicious phishing gesperrt abuse malware",
	fieldPassword:  "protected password passwordprotected",
}

func (row *mappedRow) applyStatus(text string, d dialect) (understood bool) {
	word := fold(text)
	if isBlank(text) || oneOf(word, openStatuses) || d.isOurs() && row.applyOurStatus(domain.Status(word)) {
		return true
	}
	for f := fieldPermanent; f < fieldCount; f++ {
		if oneOf(word, statusWords[f]) {
			row.set(f, d)
			return true
		}
	}
	return false
}
