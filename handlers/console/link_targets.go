package console

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"linkledger/domain"
	"linkledger/wire"
)

// targetsField holds a digest of all of a form's targets, which are changed, and compared with what was shown, as one.
// The fields of each target are named as refusals name them, as in targets[2].when.country.
const targetsField = "targets"

func targetsDigest(targets []wire.Target) string {
	if len(targets) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", targets)))
}

// putTargets replaces the targets in a form's values.
func putTargets(values url.Values, targets []wire.Target) {
	for i := range domain.MaxTargets {
		var target wire.Target
		if i < len(targets) {
			target = targets[i]
		}
		values.Set(domain.TargetField(i, "url"), target.URL)
		values.Set(domain.TargetField(i, "when"), "") // It is where a refusal of the whole condition goes.
		values.Set(domain.TargetField(i, "when.os"), target.When.OS)
		values.Set(domain.TargetField(i, "when.device"), target.When.Device)
		values.Set(domain.TargetField(i, "when.country"), target.When.Country)
		values.Set(domain.TargetField(i, "when.language"), target.When.Language)
		values.Del(domain.TargetField(i, "place"))
		values.Del(domain.TargetField(i, "remove"))
	}
	values.Set(targetsField, targetsDigest(targets))
}

func (f *form) target(index int) wire.Target {
	part := func(name string) string { return f.get(domain.TargetField(index, name)) }
	return wire.Target{
		URL: part("url"),
		When: domain.TraitsText{
			OS:       part("when.os"),
			Device:   part("when.device"),
			Country:  part("when.country"),
			Language: part("when.language"),
		},
	}
}

// targets gives those that are filled in and not removed, in the order asked for. It numbers the form's rows in that
// order too, so that each refusal lands on the target that caused it.
func (f *form) targets() []wire.Target {
	targets := f.arrangedTargets()
	if targetsDigest(targets) != f.get(shownPrefix+targetsField) {
		for i := range targets {
			targets[i].URL, _ = domain.CompleteURL(targets[i].URL)
		}
	}
	putTargets(f.values, targets)
	return targets
}

// arrangedTargets puts each target that was given a place into it. The others keep their order around those.
func (f *form) arrangedTargets() []wire.Target {
	type move struct {
		target wire.Target
		place  int
	}
	var targets []wire.Target
	var moves []move
	for i := range domain.MaxTargets {
		target := f.target(i)
		if target == (wire.Target{}) || f.isTicked(domain.TargetField(i, "remove")) {
			continue
		}
		if place, err := strconv.Atoi(f.get(domain.TargetField(i, "place"))); err == nil {
			moves = append(moves, move{target: target, place: max(place, 1)})
		} else {
			targets = append(targets, target)
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.place, b.place) })
	for _, moved := range moves {
		targets = slices.Insert(targets, min(moved.place-1, len(targets)), moved.target)
	}
	return targets
}

// A targetRow is the fields of one target in a form.
type targetRow struct {
	form  *form
	index int
}

// FirstTarget gives the row from which a template reaches the others.
func (f *form) FirstTarget() targetRow { return targetRow{form: f} }

// Next gives the row after this one, or nil if a link can have no more.
func (t targetRow) Next() *targetRow {
	if t.Number() == domain.MaxTargets {
		return nil
	}
	return &targetRow{form: t.form, index: t.index + 1}
}

// Number counts from 1.
func (t targetRow) Number() int { return t.index + 1 }

// IsFilled reports whether the row holds anything.
func (t targetRow) IsFilled() bool { return t.form.target(t.index) != wire.Target{} }

// Field gives one of the row's fields.
func (t targetRow) Field(part, label string) field {
	return t.form.Field(domain.TargetField(t.index, part), label)
}
