package wire

import (
	"encoding/json"
	"reflect"
)

// An Optional is a field of a PATCH. Absent, it changes nothing. Null or a zero value clears its part.
// Tag it omitzero.
type Optional[T any] struct {
	Value T
	Given bool
}

// Set makes an Optional that is given.
func Set[T any](value T) Optional[T] { return Optional[T]{Value: value, Given: true} }

// MarshalJSON writes a zero value as null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if reflect.ValueOf(o.Value).IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON reads null as a zero value that is given.
func (o *Optional[T]) UnmarshalJSON(text []byte) error {
	*o = Optional[T]{Given: true}
	return json.Unmarshal(text, &o.Value)
}
