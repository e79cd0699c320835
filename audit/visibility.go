package audit

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Visibility says which private values a reader may see. No reader may see a secret.
type Visibility struct {
	// Destinations covers titles too.
	Destinations, Notes, Statements bool
	// HiddenNotes are blocks whose notes are withheld, whatever Notes says.
	HiddenNotes []domain.BlockID
	// NamesWithheld makes each Entry list the values that its reader may not see.
	NamesWithheld bool
	// ExternalIDsFrom is the first revision whose external ID is shown. Earlier ones were another owner's.
	ExternalIDsFrom domain.Revision

	// hidesExternalID is set by Of.
	hidesExternalID bool
}

// A VisibilityOf says what a reader may see of one event, which has these private values.
type VisibilityOf func(context.Context, eventstore.Event, eventstore.PrivateValues) (Visibility, error)

// Always gives every event the same Visibility.
func Always(visible Visibility) VisibilityOf {
	return func(_ context.Context, event eventstore.Event, _ eventstore.PrivateValues) (Visibility, error) {
		return visible.Of(event), nil
	}
}

// ShowsNoteOf reports whether the reader may see a block's note.
func (v Visibility) ShowsNoteOf(block domain.BlockID) bool {
	return v.Notes && !slices.Contains(v.HiddenNotes, block)
}

// Of narrows a link's Visibility to one of its events.
func (v Visibility) Of(event eventstore.Event) Visibility {
	if block, isBlock := event.Body.(domain.LinkBlocked); isBlock {
		v.Notes = v.ShowsNoteOf(block.BlockID)
	}
	v.hidesExternalID = event.Revision < v.ExternalIDsFrom
	return v
}

func (v Visibility) shows(name eventstore.PrivateName) bool {
	return ((name.IsDestination() || name == eventstore.PrivateTitle) && v.Destinations) ||
		(name == eventstore.PrivateExternalID && !v.hidesExternalID) ||
		(name == eventstore.PrivateNote && v.Notes) ||
		(name == eventstore.PrivateStatement && v.Statements)
}

// isSecret reports whether no reader may see a value.
func isSecret(name eventstore.PrivateName) bool {
	return !Visibility{Destinations: true, Notes: true, Statements: true}.shows(name)
}

// withheld names the values that another reader could see. An empty one is named too, so that the list does not tell
// whether anything was written.
func (v Visibility) withheld(values eventstore.PrivateValues) []string {
	return namesWhere(values, func(name eventstore.PrivateName, value eventstore.PrivateValue) bool {
		return v.NamesWithheld && !v.shows(name) && value.Blank == nil
	})
}

// erased names the values that were erased. A reader who is shown no notes is not told of those.
func (v Visibility) erased(values eventstore.PrivateValues) []string {
	return namesWhere(values, func(name eventstore.PrivateName, value eventstore.PrivateValue) bool {
		return value.Blank != nil && (name != eventstore.PrivateNote || v.Notes || v.NamesWithheld)
	})
}

// namesWhere gives the names of the wanted values, in order, but for secrets.
func namesWhere(
	values eventstore.PrivateValues, wanted func(eventstore.PrivateName, eventstore.PrivateValue) bool,
) []string {
	var names []string
	for name, value := range values {
		if !isSecret(name) && wanted(name, value) {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}
