package limits

import (
	"maps"
	"strings"
	"testing"
	"time"
)

func TestRatesAreReadAndWritten(t *testing.T) {
	for text, want := range map[string]Rate{
		"10/s": {10, time.Second}, "60/m": {60, time.Minute}, "20/h": {20, time.Hour},
		"1000/d": {1000, 24 * time.Hour}, "off": {},
	} {
		got := Rate{1, time.Second}
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want || got.String() != text {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "60", "60/", "/m", "0/m", "-1/m", "1.5/m", "60/w", "60/m/s"} {
		if new(Rate).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestTiersAreRead(t *testing.T) {
	for text, want := range map[string]Tiers{
		"": {},
		"standard:rate=600/m,links=1000,aliases=100;pro:rate=6000/m": {
			"standard": {Rate{600, time.Minute}, 1000, 100}, "pro": {Rate: Rate{6000, time.Minute}},
		},
		"a: links=1, aliases=0; b:rate=off;": {"a": {Links: 1}, "b": {}},
	} {
		got := Tiers{"earlier": {}}
		if err := got.UnmarshalText([]byte(text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestFaultsInTiersAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"links=1":             "a tier's name and a colon",
		":links=1":            "a tier's name and a colon",
		"Pro:links=1":         `"Pro"`,
		"a:links=1;a:links=2": "the tier a is given twice",
		"a:links=1,links=2":   "links is given twice",
		"a:clicks=1":          `"clicks" is not one of`,
		"a:aliases=-1":        "the tier a: aliases must be",
		"a:links":             "the tier a: links must be",
		"a:rate=fast":         `the tier a: the rate "fast"`,
	} {
		if err := new(Tiers).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
