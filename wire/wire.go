// Package wire states the JSON of the API's requests and answers, once, for the server and for its clients.
//
// A request holds text as it was sent: commands parse it. An answer holds the domain's types.
//
// Two things about a request type can be seen from outside. The API names its fields in the order that they are
// declared. And the hash stored for an idempotency key tells an empty field from an absent one, so changing which
// fields are omitted makes a client's repeat look like another request.
package wire

// A List is one page of items.
type List[T any] struct {
	Items []T `json:"items"`
	// NextCursor asks for the next page. It is null on the last one.
	NextCursor *string `json:"nextCursor"`
}

// NewList makes a page. The cursor is empty on the last one.
func NewList[T any](items []T, nextCursor string) List[T] {
	return List[T]{Items: orEmpty(items), NextCursor: orNull(nextCursor)}
}

// Results answers a bulk request, with one result for each of its items, in order.
type Results[T any] struct {
	Results []T `json:"results"`
}

// Reason is the body of a request that takes nothing else.
type Reason struct {
	Reason string `json:"reason"`
}

// Map converts each item. For no items it gives an empty slice, so that JSON has an array and never null.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// orEmpty makes a nil slice an empty array in JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// OrZero gives the value of a field that may be null or left out.
func OrZero[T any](field *T) T {
	if field == nil {
		return *new(T)
	}
	return *field
}

// orNull makes a zero value null in JSON.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
