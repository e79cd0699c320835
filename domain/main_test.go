package domain

import (
	"flag"
	"testing"
)

// TestMain fixes the seed of the property tests, so that every run is the same. -rapid.seed picks another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "62"); err != nil {
		panic(err)
	}
	m.Run()
}
