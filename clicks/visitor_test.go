package clicks

import (
	"context"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A keyStore keeps the first key of each day, unless it is down.
type keyStore struct {
	mu     sync.Mutex
	keys   map[int64]VisitorKey
	isDown bool
}

func (s *keyStore) ShareKey(_ context.Context, day time.Time, offered VisitorKey) (VisitorKey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isDown {
		return VisitorKey{}, errDown
	}
	if s.keys == nil {
		s.keys = map[int64]VisitorKey{}
	}
	if _, has := s.keys[day.Unix()]; !has {
		s.keys[day.Unix()] = offered
	}
	return s.keys[day.Unix()], nil
}

// A process records visits, and flushes each by hand.
type process struct {
	*Recorder
	sent *transport
}

func newProcess(t *testing.T, keys KeyStore) process {
	sent := &transport{}
	return process{NewRecorder(t.Context(), configOf(sent), keys), sent}
}

func (p process) idOf(t *testing.T, change func(*Visit)) VisitorID {
	t.Helper()
	visit := Visit{
		Code: "menu", Time: time.Now(), Address: netip.MustParseAddr("198.51.100.7"),
		Agent: Agent{UserAgent: "Firefox"},
	}
	change(&visit)
	p.visitors.renewKeys(t.Context())
	p.Record(visit)
	p.flush(t.Context())
	_, payload, _ := strings.Cut(p.sent.tries[len(p.sent.tries)-1], " ")
	batch, err := Decode(nil, []byte(payload))
	if err != nil {
		t.Fatal(err)
	}
	return batch[0].Visitor
}

func unchanged(*Visit) {}

func TestAVisitorIsOnePersonOnOneLinkForOneDayInEveryProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys := &keyStore{}
		one, other := newProcess(t, keys), newProcess(t, keys)
		first := one.idOf(t, unchanged)
		time.Sleep(23*time.Hour + 58*time.Minute)
		again := other.idOf(t, func(v *Visit) { v.Referrer = "https://news.example/" })
		if first == 0 || again != first {
			t.Errorf("one person is %d in the morning, and %d in another process at night", first, again)
		}
		for name, change := range map[string]func(*Visit){
			"link":    func(v *Visit) { v.Code = "zoo" },
			"address": func(v *Visit) { v.Address = v.Address.Next() },
			"agent":   func(v *Visit) { v.Agent.UserAgent = "Safari" },
		} {
			if one.idOf(t, change) == first {
				t.Errorf("another %s is the same visitor", name)
			}
		}

		// Tomorrow's key was agreed on before midnight, so an outage then does no harm.
		keys.isDown = true
		time.Sleep(10 * time.Minute)
		next := one.idOf(t, unchanged)
		if next == first || next != other.idOf(t, unchanged) {
			t.Error("the next day's visitor is the first day's, or differs between processes")
		}
		if len(one.visitors.keys) != 1 {
			t.Errorf("the process still holds %d keys", len(one.visitors.keys))
		}
	})
}

func TestAProcessKeepsItsOwnKeyThroughAnOutageAndThenSharesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys := &keyStore{isDown: true}
		one := newProcess(t, keys)
		during := one.idOf(t, unchanged)
		keys.isDown = false
		time.Sleep(shareRetry)
		if one.idOf(t, unchanged) != during || newProcess(t, keys).idOf(t, unchanged) != during {
			t.Error("the visitor of the outage counts again afterwards")
		}
	})
}
