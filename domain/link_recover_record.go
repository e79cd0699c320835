package domain

import "slices"

// RecoverRecord puts back the holds and the erasure of a known state, once Recover has repaired the rest.
// isAccountHeld says whether one of the link's accounts is on hold. It is safe to repeat.
func (l Link) RecoverRecord(known Link, isAccountHeld bool) Repair {
	var repair Repair
	if l.Exists() && !l.isSameAs(known) {
		return repair
	}
	if known.Erasure.At.After(l.Erasure.At) {
		l.Holds = l.releaseBefore(&repair, known.Erasure)
		l.eraseAs(&repair, known, isAccountHeld || len(known.Holds) > 0)
	}
	var holds []Event
	for _, placed := range l.Holds.lostFrom(known.Holds) {
		holds = append(holds, LinkHeld(placed))
	}
	repair.add(RemedyHeldAgain, holds)
	return repair
}

// releaseBefore ends the holds from before an erasure, which shows that they had been released. It gives the rest.
func (l Link) releaseBefore(repair *Repair, erasure Erasure) Holds {
	released := HoldsReleased{Note: Note(reasonLost)}
	for _, hold := range l.Holds {
		if hold.At.Before(erasure.At) {
			released.PlacedBy = append(released.PlacedBy, hold.By)
		}
	}
	if len(released.PlacedBy) > 0 {
		repair.Events = append(repair.Events, LinkReleased(released))
	}
	return l.Holds.without(released)
}

// eraseAs makes a lost erasure again.
//
// If that kept what was current, what the log takes to be current may have been erased, or may have been kept and
// replaced later. Nothing says which. So it gives way to the known state's values, and goes, unless a hold may need it.
func (l Link) eraseAs(repair *Repair, known Link, isHeld bool) {
	keepCurrent := known.Erasure.KeptCurrent && !known.Purged
	if keepCurrent && l.changeable() == nil {
		repair.Events = append(repair.Events, l.privateChangesTo(known)...)
	}
	if known.Erasure.KeptCurrent && isHeld {
		repair.note(true, RemedyErasureLost)
		return
	}
	repair.add(RemedyErasedAgain, []Event{LinkErased{KeepCurrent: keepCurrent, Reason: reasonLost}})
}

// privateChangesTo gives the link the destinations, title, tags and external ID of a known state.
func (l Link) privateChangesTo(known Link) []Event {
	var events []Event
	if l.URL != known.URL {
		events = append(events, LinkRetargeted{URL: known.URL, Reason: reasonLost})
	}
	leading := l.Behaviour
	leading.FallbackURL = known.FallbackURL
	leading.Targets = known.Targets
	events = append(events, l.changesTo(leading, reasonLost)...)
	if l.Title != known.Title || !slices.Equal(l.Tags, known.Tags) {
		tags := append([]Tag{}, known.Tags...) // No tags are stored as [], not as null.
		events = append(events, LinkDescribed{Title: known.Title, Tags: tags, Reason: reasonLost})
	}
	return append(events, l.ExternalID.changeTo(known.ExternalID, reasonLost)...)
}
