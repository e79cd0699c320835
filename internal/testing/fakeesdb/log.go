package fakeesdb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	// recordOverhead spaces positions as byte offsets are spaced.
	recordOverhead = 97
	// softDeleted is the $tb that marks a stream as deleted until it is written again.
	softDeleted   = math.MaxInt64
	tombstoneType = "$streamDeleted"
)

// A log is $all and its index. Its slices only grow, so a copy of one can be read without the lock.
type log struct {
	mu      sync.Mutex
	all     []*event
	streams map[string]stream
	recent  map[uuid.UUID]*event
	appends int
	grown   chan struct{}
}

type stream struct {
	// events is indexed by revision, and includes those that are hidden.
	events         []*event
	truncateBefore int64
	tombstoned     bool
}

func (s stream) last() int64 { return int64(len(s.events)) - 1 }

func newLog() *log {
	l := &log{streams: map[string]stream{}, recent: map[uuid.UUID]*event{}, grown: make(chan struct{})}
	l.write("$user-admin", newEvent("$UserCreated", `{}`))
	l.write("$$$scavenges", newEvent("$metadata", `{"$maxAge":2592000}`))
	l.write("order-1", newEvent("OrderPlaced", `{}`))
	return l
}

// write adds events to a stream. The caller holds the lock.
func (l *log) write(name string, events ...*event) {
	for _, e := range events {
		e.stream, e.revision, e.created = name, l.streams[name].last()+1, time.Now()
		if e.kind == tombstoneType {
			e.revision = math.MaxInt64
		}
		e.position = recordOverhead
		if len(l.all) > 0 {
			previous := l.all[len(l.all)-1]
			e.position += previous.position + uint64(previous.size())
		}
		l.index(e)
	}
	close(l.grown)
	l.grown = make(chan struct{})
}

func (l *log) index(e *event) {
	l.all = append(l.all, e)
	s := l.streams[e.stream]
	if e.kind == tombstoneType {
		s.tombstoned = true
	} else {
		s.events = append(s.events, e)
	}
	l.streams[e.stream] = s

	var settings struct {
		TruncateBefore int64 `json:"$tb"`
	}
	if name, ok := strings.CutPrefix(e.stream, "$$"); ok && json.Unmarshal(e.data, &settings) == nil {
		described := l.streams[name]
		described.truncateBefore = settings.TruncateBefore
		l.streams[name] = described
	}
}

func truncation(before int64) *event {
	return newEvent("$metadata", fmt.Sprintf(`{"$tb":%d}`, before))
}

func (l *log) length() int {
	all, _ := l.prefix(math.MaxInt)
	return len(all)
}

// prefix gives the first events of $all, and a channel that is closed by the next write.
func (l *log) prefix(held int) ([]*event, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.all[:min(held, len(l.all))], l.grown
}

// stream gives a stream as seen by a node that holds only the first events of $all.
func (l *log) stream(name string, held int) stream {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.streams[name]
	if held < len(l.all) {
		end, _ := find(s.events, l.all[held].position)
		s.events = s.events[:end]
	}
	return s
}

// find gives the index of the first event at or after a position, and whether it is exactly there.
func find(events []*event, position uint64) (int, bool) {
	return slices.BinarySearchFunc(events, position, func(e *event, p uint64) int { return cmp.Compare(e.position, p) })
}
