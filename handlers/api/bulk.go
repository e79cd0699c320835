package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"linkledger/domain"
)

const maxBulkItems = 1000

// bulkItems stops splitting an array once it is too long, since millions of tiny items fit in a body.
type bulkItems []json.RawMessage

func (b *bulkItems) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return errors.New("not an array")
	}
	for decoder.More() && len(*b) <= maxBulkItems {
		*b = append(*b, nil)
		if err := decoder.Decode(&(*b)[len(*b)-1]); err != nil {
			return err
		}
	}
	return nil
}

func readBulkItems(body *object) bulkItems {
	items := orZero(field[bulkItems](body, "links", "an array of objects"))
	if len(items) == 0 || len(items) > maxBulkItems {
		body.fail(domain.InvalidValue("links", fmt.Sprintf("must hold 1 to %d items", maxBulkItems)))
	}
	return items
}

// readEach gives the items that can be read, and for every item its fault or nil.
func readEach[T any](items bulkItems, read func(index int, item *object) T) (inputs []T, faults []error) {
	faults = make([]error, len(items))
	for i, text := range items {
		item := parseObject(text)
		input := read(i, item)
		if faults[i] = item.finish(); faults[i] == nil {
			inputs = append(inputs, input)
		}
	}
	return inputs, faults
}

// withFaults puts the items that readEach left out back among the results of the rest.
func withFaults[T any](results []T, faults []error, failed func(error) T) []T {
	all := make([]T, len(faults))
	for i, fault := range faults {
		if fault != nil {
			all[i] = failed(fault)
		} else {
			all[i], results = results[0], results[1:]
		}
	}
	return all
}
