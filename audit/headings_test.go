package audit

import (
	"maps"
	"slices"
	"testing"

	"linkledger/eventstore"
)

func TestEveryTypeOfEventHasAHeadingOfItsOwn(t *testing.T) {
	for _, eventType := range eventstore.EventTypes() {
		if headings[eventType] == "" {
			t.Errorf("%s has no row in headings, which says what it means to the console and the CLI", eventType)
		}
	}
	distinct := slices.Compact(slices.Sorted(maps.Values(headings)))
	if want := len(eventstore.EventTypes()); len(distinct) != want {
		t.Errorf("there are %d different headings for %d types", len(distinct), want)
	}
}
