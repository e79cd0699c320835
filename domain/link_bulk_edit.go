package domain

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// A BulkEdit is a change that can be made alike to many links. It leaves alone what is nil.
type BulkEdit struct {
	AddTags, RemoveTags []Tag
	ExpiresAt           *time.Time // the zero time clears the expiry
	Disabled            *bool
}

var errNothingToEdit = &Refusal{
	Kind:    Invalid,
	Cause:   "required",
	Message: "there is nothing to change; give tags to add or remove, an expiry, or whether the links are disabled",
}

// Check refuses an edit that is wrong for every link.
func (e BulkEdit) Check(now time.Time) error {
	if !e.editsFields() && e.Disabled == nil {
		return errNothingToEdit
	}
	var faults error
	if tag, found := find(e.RemoveTags, func(tag Tag) bool { return slices.Contains(e.AddTags, tag) }); found {
		faults = InvalidValue("removeTags", fmt.Sprintf("has %q, which is also to be added", tag))
	}
	if e.ExpiresAt != nil && !e.ExpiresAt.IsZero() && !e.ExpiresAt.After(now) {
		faults = errors.Join(faults, ErrExpiryPast)
	}
	return faults
}

func (e BulkEdit) editsFields() bool {
	return len(e.AddTags)+len(e.RemoveTags) > 0 || e.ExpiresAt != nil
}

// EditInBulk records the parts of the edit that differ from the link, or refuses all of it. Each part has the rules
// that it has alone, so a blocked or deleted link can be switched off or on, but not edited.
func (l Link) EditInBulk(edit BulkEdit, reason Reason, now time.Time) ([]Event, error) {
	edited, err := l.editFields(edit, reason, now)
	if err != nil || edit.Disabled == nil {
		return edited, err
	}
	switchLink := l.Enable
	if *edit.Disabled {
		switchLink = l.Disable
	}
	switched, err := switchLink(reason)
	return append(edited, switched...), err
}

func (l Link) editFields(edit BulkEdit, reason Reason, now time.Time) ([]Event, error) {
	if !edit.editsFields() {
		return nil, nil
	}
	isRemoved := func(tag Tag) bool { return slices.Contains(edit.RemoveTags, tag) }
	tags := withNew(slices.DeleteFunc(slices.Clone(l.Tags), isRemoved), edit.AddTags...)
	if len(tags) > MaxTags {
		return nil, invalid("too-long", "addTags", "would give the link %d tags; the limit is %d", len(tags), MaxTags)
	}
	return l.Edit(Edit{Tags: &tags, ExpiresAt: edit.ExpiresAt, Reason: reason}, now)
}
