package clickspool

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
)

type transport struct {
	failure error
	taken   []string
}

func (p *transport) Publish(_ string, messages ...*message.Message) error {
	if p.failure == nil {
		p.taken = append(p.taken, string(messages[0].Payload))
	}
	return p.failure
}

func (*transport) Close() error { return nil }

func TestBatchesWaitForTheirOwnLogAndForRoom(t *testing.T) {
	dataDir := t.TempDir()
	ours := New(dataDir, "ours")
	// Two processes that share the folder stop.
	for _, batch := range []string{"first", "second"} {
		if err := New(dataDir, "ours").Keep([]clicks.Batch{clicks.Batch(batch)}); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(ours.Dir(), "*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}

	stream := &transport{}
	if err := New(dataDir, "theirs").Publish(t.Context(), stream); err != nil || len(stream.taken) > 0 {
		t.Errorf("another log published %v, %v", stream.taken, err)
	}
	err := ours.Publish(t.Context(), &transport{failure: clicks.ErrFull})
	if !errors.Is(err, clicks.ErrFull) || !ours.HoldsClicks(t.Context()) {
		t.Errorf("a full stream gave %v, and the batches must stay", err)
	}

	err = ours.Publish(t.Context(), stream)
	slices.Sort(stream.taken)
	if err != nil || !slices.Equal(stream.taken, []string{"first", "second"}) || ours.HoldsClicks(t.Context()) {
		t.Errorf("published %v, %v, and the batches must be gone", stream.taken, err)
	}
}
