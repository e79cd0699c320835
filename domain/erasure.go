package domain

import (
	"cmp"
	"slices"
	"time"
)

// An erasure takes three appends. ErasureBegun tells workers and holds where to look. LinkErased or ReportErased then
// decides it, unless something else reaches that stream first. ValuesErased lists what must no longer be read.

// ErasureBegun comes just before an erasure is appended to a link's stream, or to that of one of its reports.
type ErasureBegun struct {
	Code     Code     `json:"code"`
	ReportID ReportID `json:"reportId,omitempty"`
	// After is the revision of that stream on which the erasure was decided.
	After Revision `json:"after"`
}

// ErasureStopped takes the place of an erasure that was begun, so that it can no longer be appended.
type ErasureStopped struct{}

// LinkErased erases all that was privately recorded about a link before it. With KeepCurrent, what the link is now
// stays: its destinations, title, password and external ID.
type LinkErased struct {
	KeepCurrent bool   `json:"keepCurrent,omitempty"`
	Reason      Reason `json:"reason"`
}

// ReportErased erases a reporter's statement and contact.
type ReportErased struct {
	Reason Reason `json:"reason"`
}

// ValuesErased lists private values. From then on, only their digests can be read.
type ValuesErased struct {
	Code   Code          `json:"code"`
	Values []ErasedValue `json:"values"`
}

// An ErasedValue names one private value of one event.
type ErasedValue struct {
	Stream   string   `json:"stream"`
	Revision Revision `json:"revision"`
	Name     string   `json:"name"`
}

// Compare orders values by stream, revision and name.
func (v ErasedValue) Compare(other ErasedValue) int {
	return cmp.Or(
		cmp.Compare(v.Stream, other.Stream), cmp.Compare(v.Revision, other.Revision), cmp.Compare(v.Name, other.Name))
}

func (ErasureBegun) Type() EventType   { return "ErasureBegun" }
func (ErasureStopped) Type() EventType { return "ErasureStopped" }
func (LinkErased) Type() EventType     { return "LinkErased" }
func (ReportErased) Type() EventType   { return "ReportErased" }
func (ValuesErased) Type() EventType   { return "ValuesErased" }

// A PreviewID names what an erasure would do, and changes whenever that does.
type PreviewID string

// An Erasure is a link's latest. It is zero if the link has had none.
type Erasure struct {
	Revision    Revision  `json:"revision"`
	At          time.Time `json:"at"`
	KeptCurrent bool      `json:"keptCurrent,omitempty"`
}

// Exists reports whether there was an erasure.
func (e Erasure) Exists() bool { return !e.At.IsZero() }

// Refusals to do with erasure.
var (
	ErrLinkErased = &Refusal{
		Kind:    Conflict,
		Cause:   "link-erased",
		Message: "the link was erased, which cannot be undone",
	}
	// ErrErasureChanged keeps an admin from erasing what they were not shown.
	ErrErasureChanged = &Refusal{
		Kind:  Conflict,
		Cause: "erasure-changed",
		Field: "preview",
		Message: "what would be erased has changed since the preview, so nothing was erased; look at it again. " +
			"If it keeps changing, `linkledger links erase --yes` looks and erases in one step",
	}
)

// IsErased reports whether the link was erased with nothing kept.
func (l Link) IsErased() bool { return l.Erasure.Exists() && !l.Erasure.KeptCurrent }

// LostToErasure reports whether an erasure took from this state of the link: the link was erased with nothing kept, or
// the state is from before its latest erasure. A link that was erased in part and purged later still has destinations.
func (l Link) LostToErasure() bool { return l.IsErased() || l.Revision < l.Erasure.Revision }

// CheckErasable refuses to purge or erase anything of a link that someone still needs. It knows nothing of the holds
// on the link's accounts.
func (l Link) CheckErasable() error {
	switch {
	case !l.Exists():
		return ErrLinkNotFound
	case len(l.Holds) > 0:
		return ErrLinkHeld
	case slices.ContainsFunc(l.Appeals, func(a Appeal) bool { return a.Status == AppealOpen }):
		return ErrAppealOpen
	}
	return nil
}

// KeepsCurrent reports whether an erasure that is asked to keep what the link is now will do so. A purged link is
// nothing now.
func (l Link) KeepsCurrent(asked bool) bool { return asked && !l.Purged }

// Erase erases the link, and purges it unless it keeps what is current. A repeat records nothing unless isNewsSince:
// something has been recorded about the link that the last erasure did not take.
func (l Link) Erase(wanted LinkErased, isNewsSince bool) ([]Event, error) {
	if wanted.Reason == "" {
		return nil, required("reason")
	}
	if err := l.CheckErasable(); err != nil {
		return nil, err
	}
	wanted.KeepCurrent = l.KeepsCurrent(wanted.KeepCurrent)
	isRepeat := l.Erasure.Exists() && l.Erasure.KeptCurrent == wanted.KeepCurrent && !isNewsSince
	switch {
	case isRepeat:
		return nil, nil
	case wanted.KeepCurrent || l.Purged:
		return []Event{wanted}, nil
	}
	return []Event{LinkPurged{Reason: wanted.Reason}, wanted}, nil
}

// erased drops what the state itself holds of the erased values.
func (l Link) erased(e LinkErased, fact Fact) Link {
	l.Erasure = Erasure{Revision: fact.Revision, At: fact.At, KeptCurrent: e.KeepCurrent}
	l.Blocks = slices.Clone(l.Blocks)
	for i := range l.Blocks {
		l.Blocks[i].Note = ""
	}
	l.Appeals = slices.Clone(l.Appeals)
	for i := range l.Appeals {
		l.Appeals[i].Statement = ""
	}
	if !e.KeepCurrent {
		l.Password = ""
		l.ExternalID = ""
	}
	return l
}

// AfterErasure gives a past state of a link as it is shown since an erasure. Tags, and titles in version 1 of their
// events, are hashed in the open, so no erasure can take them from the log.
func (l Link) AfterErasure(latest Erasure) Link {
	if l.Exists() && l.Revision < latest.Revision {
		l = l.WithoutLabels()
		l.Erasure = latest
	}
	return l
}

// WithoutLabels gives the link with no title and no tags.
func (l Link) WithoutLabels() Link {
	l.Title = ""
	l.Tags = nil
	return l
}

// Erase erases the reporter's statement and contact, once.
func (r Report) Erase(reason Reason) ([]Event, error) {
	switch {
	case reason == "":
		return nil, required("reason")
	case r.IsErased():
		return nil, nil
	}
	return []Event{ReportErased{Reason: reason}}, nil
}

// IsErased reports whether the statement was erased, alone or with its link. It needs a report that was loaded from
// the log, where every other has a statement.
func (r Report) IsErased() bool { return r.Statement == "" }
