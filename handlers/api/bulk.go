package api

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"linkledger/domain"
)

const maxBulkItems = 1000

// bulkItems are the links of a bulk request, as JSON. Each is decoded alone, so that a bad one fails only itself.
type bulkItems [][]byte

// bulkBody is the body of POST /bulk/links, and a part of that of an import.
type bulkBody struct {
	Links bulkItems `json:"links"`
}

func (f field) bulkItems() (bulkItems, error) {
	items, err := f.splitArray()
	if err == nil && (len(items) == 0 || len(items) > maxBulkItems) {
		return nil, domain.InvalidValue(f.name, fmt.Sprintf("must hold 1 to %d items", maxBulkItems))
	}
	return items, err
}

// splitArray gives the text of each item. It stops once there are too many, since millions of tiny ones fit in a body.
func (f field) splitArray() ([][]byte, error) {
	if f.text == nil {
		return nil, nil
	}
	decoder := newDecoder(bytes.NewBuffer(f.text))
	if open, _ := decoder.ReadToken(); open.Kind() != '[' {
		return nil, f.mistyped("an array of objects")
	}
	var items [][]byte
	for decoder.PeekKind() != ']' && len(items) <= maxBulkItems {
		items = append(items, nextValue(decoder, f.text))
	}
	return items, nil
}

// decodeArray decodes an array of objects that fails as a whole if any of them does.
func decodeArray[T any](f field) ([]T, error) {
	items, err := f.splitArray()
	decoded, faults := decodeEach[T](items)
	return decoded, cmp.Or(err, cmp.Or(faults...))
}

// decodeEach gives the items that can be decoded, and for every item its fault or nil.
func decodeEach[T any](items bulkItems) (decoded []T, faults []error) {
	faults = make([]error, len(items))
	for i, text := range items {
		var item T
		faults[i] = decodeObject(text, &item)
		if faults[i] == nil {
			decoded = append(decoded, item)
		}
	}
	return decoded, faults
}

// withFaults puts the items that decodeEach left out back among the results of the rest.
func withFaults[T any](results []T, faults []error, failed func(error) T) []T {
	for i, fault := range faults {
		if fault != nil {
			results = slices.Insert(results, i, failed(fault))
		}
	}
	return results
}
