package commands

import (
	"fmt"
	"testing"

	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// If these values changed, importing a file again after an upgrade would make a second link for each row with no code.
func TestARowWithNoCodeGetsTheCodeAndEventIDThatItAlwaysHas(t *testing.T) {
	log := testlog.New(t)
	const key = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	service := newService(t, log, func(c *Config) { c.Log.PermutationKey = key })
	const lunch = "https://example.org/lunch"
	for _, c := range []struct {
		row  wire.ImportLink
		want string
	}{
		{wire.ImportLink{URL: lunch}, "HlclbAc 3a21fe41-a22f-592c-9493-65c59b568cf6"},
		{
			wire.ImportLink{URL: " " + lunch + "\n", Title: "The same row"},
			"HlclbAc 3a21fe41-a22f-592c-9493-65c59b568cf6",
		},
		{wire.ImportLink{URL: lunch, Occurrence: 1}, "8rEV6vl ac6201c4-fa1b-583a-9878-3b79836d3da5"},
		{wire.ImportLink{URL: "HTTPS://Example.org/café"}, "ZBKAXGw 6a34cee3-5dd4-55b8-aa07-565baac83786"},
		// This row takes the code that the next would have had, so the next gets its second choice.
		{wire.ImportLink{URL: lunch, Code: "WcM5jkp"}, ""},
		{wire.ImportLink{URL: lunch, Occurrence: 2}, "7zGDe3e c4ca75f6-5294-52c7-ad4a-6bc6c07dd9f2"},
	} {
		result := must(service.Import(t.Context(), owner, wire.ImportOptions{}, []wire.ImportLink{c.row}))[0]
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		records := must(eventstore.ReadWhole(t.Context(), log, eventstore.LinkStream(result.Code)))
		if got := fmt.Sprint(result.Code, " ", records[0].ID); c.want != "" && got != c.want {
			t.Errorf("%+v gave %q, want %q", c.row, got, c.want)
		}
	}
}
