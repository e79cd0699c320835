package api

import (
	"encoding/json"
	"maps"
	"testing"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/apispec"
	"linkledger/internal/testing/testlog"
)

func TestTheDocumentHasTheDataOfEveryEventAndNoMore(t *testing.T) {
	spec := apispec.Load(t, Document())
	reader := audit.NewReader(testlog.New(t))
	unused := maps.Clone(spec.EventData())
	delete(unused, "UnknownData")
	for _, eventType := range eventstore.EventTypes() {
		empty, full := testlog.Samples(t, eventType)
		fullData := shownData(t, reader, full)
		for _, data := range []map[string]any{shownData(t, reader, empty), fullData} {
			if err := spec.CheckEventData(string(eventType), data); err != nil {
				t.Fatal(err)
			}
		}
		name := string(eventType) + "Data"
		for field := range unused[name].Properties {
			if _, isShown := fullData[field]; !isShown {
				t.Errorf("%s has the field %s, but the event does not", name, field)
			}
		}
		delete(unused, name)
	}
	for name := range unused {
		t.Errorf("%s is the data of no event", name)
	}
	// A link that has no tags records null for them when its title changes.
	if err := spec.CheckEventData("LinkDescribed", shownData(t, reader, domain.LinkDescribed{})); err != nil {
		t.Error(err)
	}
}

// shownData gives an event's data as it is shown to a reader from whom nothing is withheld.
func shownData(t *testing.T, reader *audit.Reader, event domain.Event) map[string]any {
	t.Helper()
	everything := audit.Always(audit.Visibility{Destinations: true, Notes: true, Statements: true})
	entries, err := reader.Entries(t.Context(), testlog.Encode(t, "link-menu", 0, event), everything)
	if err != nil {
		t.Fatal(err)
	}
	var data map[string]any
	text, err := json.Marshal(showEntry(entries[0]).Data)
	if err == nil {
		err = json.Unmarshal(text, &data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}
