package reconcile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Kind says how a model's link differs from the log's.
type Kind string

// The kinds of difference.
const (
	Missing  Kind = "missing"  // the model should have the link
	Extra    Kind = "extra"    // the log has no such link
	Damaged  Kind = "damaged"  // the state cannot be read
	Outdated Kind = "outdated" // an event is lacking
	Wrong    Kind = "wrong"    // the events do not add up to this
)

// A Difference is one link on which a model and the log disagree. It names fields and never gives their values.
type Difference struct {
	Code    domain.Code `json:"code"`
	Kind    Kind        `json:"kind"`
	Fields  []string    `json:"fields,omitempty"`
	Columns []string    `json:"columns,omitempty"`
}

// compare checks an entry against its link's stream, which must have been read after it. Kind is empty if they agree.
func compare(held entry, stream []eventstore.Record, head eventstore.Position) (Difference, error) {
	found := Difference{Code: held.code}
	switch {
	case len(stream) == 0:
		found.Kind = Extra
		return found, nil
	case held.link == nil:
		found.Kind = Damaged
		return found, nil
	}
	if held.through != nil && held.through.Before(head) {
		head = *held.through
	}
	// The entry may be ahead of the head, since writes go on, but it may not be behind.
	// So it is compared with the events that it claims to hold, and any more that came before the head.
	events := min(max(int(held.link.Revision), 0), len(stream)-1) + 1
	kind := Wrong
	for events < len(stream) && !head.Before(stream[events].Position) {
		kind = Outdated
		events++
	}
	want, err := eventstore.Fold(domain.Link{}, stream[:events]...)
	if err != nil {
		return found, err
	}
	found.Fields, err = differingFields(*held.link, want)
	if err == nil && held.wrongColumns != nil {
		found.Columns, err = held.wrongColumns(want)
	}
	if len(found.Fields)+len(found.Columns) > 0 {
		found.Kind = kind
	}
	return found, err
}

// differingFields compares links as JSON, which leaves out the private fields that no model keeps.
func differingFields(a, b domain.Link) ([]string, error) {
	aText, aErr := json.Marshal(a)
	bText, bErr := json.Marshal(b)
	if err := errors.Join(aErr, bErr); err != nil || bytes.Equal(aText, bText) {
		return nil, err
	}
	var aFields, bFields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(aText, &aFields), json.Unmarshal(bText, &bFields)); err != nil {
		return nil, err
	}
	var names []string
	for _, fields := range []map[string]json.RawMessage{aFields, bFields} {
		for name := range fields {
			if !bytes.Equal(aFields[name], bFields[name]) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
