package erasure

import (
	"maps"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Selection is the one statement of which private values an erasure takes. Give it a stream's events in order.
type Selection struct {
	// past go in any erasure. current are what the link is now.
	past    []domain.ErasedValue
	current map[eventstore.PrivateName]domain.ErasedValue
}

// Name gives what lists one private value of an event.
func Name(record eventstore.Record, name eventstore.PrivateName) domain.ErasedValue {
	return domain.ErasedValue{Stream: string(record.Stream), Revision: record.Revision, Name: string(name)}
}

// Add takes an event with these private values.
func (s *Selection) Add(record eventstore.Record, values eventstore.PrivateValues) {
	if record.Type == (domain.LinkTransferred{}).Type() {
		s.outdate(eventstore.PrivateExternalID)
	}
	for name := range values {
		switch {
		case name == eventstore.PrivateNote || name == eventstore.PrivateStatement:
			s.past = append(s.past, Name(record, name))
		case name != eventstore.PrivateKeyHash:
			s.outdate(name)
			if s.current == nil {
				s.current = map[eventstore.PrivateName]domain.ErasedValue{}
			}
			s.current[name] = Name(record, name)
		}
	}
}

func (s *Selection) outdate(name eventstore.PrivateName) {
	if value, found := s.current[name]; found {
		s.past = append(s.past, value)
		delete(s.current, name)
	}
}

// Taken gives the values that an erasure would take now, in the order of their events.
func (s *Selection) Taken(keepCurrent bool) []domain.ErasedValue {
	taken := slices.Clone(s.past)
	if !keepCurrent {
		taken = slices.AppendSeq(taken, maps.Values(s.current))
	}
	slices.SortFunc(taken, domain.ErasedValue.Compare)
	return taken
}
