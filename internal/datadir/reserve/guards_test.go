package reserve

import (
	"errors"
	"math"
	"testing"

	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestAFullDiskRefusesEveryKindOfOrdinaryAppend(t *testing.T) {
	log := testlog.New(t)
	records := testlog.Encode(t, "link-menu", eventstore.NoStream, testlog.Created("menu"))
	// No disk has room for a reserve of this size, so it counts as full.
	full := (&Reserve{dir: t.TempDir(), size: math.MaxInt64 / 2}).GuardLog(log)
	_, err := full.Append(t.Context(), "link-menu", eventstore.NoStream, records...)
	if !errors.Is(err, eventstore.ErrDiskFull) {
		t.Errorf("Append gave %v", err)
	}
	if err := full.AppendMany(t.Context(), records); !errors.Is(err, eventstore.ErrDiskFull) {
		t.Errorf("AppendMany gave %v", err)
	}
	other := testlog.Encode(t, "link-sale", eventstore.NoStream, testlog.Created("sale"))
	if _, _, err := full.AppendPair(t.Context(), records[0], other[0]); !errors.Is(err, eventstore.ErrDiskFull) {
		t.Errorf("AppendPair gave %v", err)
	}
	if written := log.All(eventstore.Position{}); len(written) > 0 {
		t.Errorf("%d events were written", len(written))
	}

	withRoom := (&Reserve{dir: t.TempDir()}).GuardLog(log)
	if err := withRoom.AppendMany(t.Context(), records); err != nil {
		t.Errorf("with room, AppendMany gave %v", err)
	}
}
