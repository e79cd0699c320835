package services

import (
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2/toxics"
)

const switchedKind = "switched"

func init() { toxics.Register(switchedKind, new(switchedToxic)) }

// A switchedToxic stays in a proxy for good, and is turned on and off. Toxiproxy can
// deadlock if a toxic is added or removed just as a client hangs up on a reply.
type switchedToxic struct {
	trouble atomic.Pointer[trouble]
}

// A trouble is what happens to replies until mended is closed.
type trouble struct {
	drop   bool
	delay  time.Duration
	mended chan struct{}
}

func (s *switchedToxic) begin(t trouble) (mend func()) {
	t.mended = make(chan struct{})
	s.trouble.Store(&t)
	return func() {
		s.trouble.CompareAndSwap(&t, nil)
		close(t.mended)
	}
}

// GetBufferSize lets replies queue, so that each is delayed from its own arrival.
func (*switchedToxic) GetBufferSize() int { return 1024 }

// Pipe carries one connection's replies. It needs no interrupting, since the proxy's toxics never change.
func (s *switchedToxic) Pipe(stub *toxics.ToxicStub) {
	defer stub.Close()
	for chunk := range stub.Input {
		if t := s.trouble.Load(); t != nil && t.drop {
			discard(stub, t.mended)
			return
		} else if t != nil {
			select {
			case <-time.After(t.delay - time.Since(chunk.Timestamp)):
			case <-t.mended:
			}
		}
		stub.Output <- chunk
	}
}

func discard(stub *toxics.ToxicStub, mended <-chan struct{}) {
	for open := true; open; {
		select {
		case _, open = <-stub.Input:
		case <-mended:
			return
		}
	}
}
