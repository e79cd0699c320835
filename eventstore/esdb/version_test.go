package esdb

import (
	"errors"
	"testing"

	"linkledger/internal/testing/fakeesdb"
)

func TestTheLowestVersion(t *testing.T) {
	for version, want := range map[string]error{"21.10.11": ErrTooOld, "22.6.0": nil, "22.10.5": nil, "25.0.1": nil} {
		server := fakeesdb.Start(t)
		server.SetVersion(version)
		if _, err := open(t, server.URL()).Head(t.Context()); !errors.Is(err, want) {
			t.Errorf("version %s gave %v, want %v", version, err, want)
		}
	}
}
