package resolution

import (
	"hash/maphash"
	"sync"

	"linkledger/domain"
)

const (
	shardCount = 64
	// entryOverhead is an entry's share of its map, and what the allocator rounds it up by.
	entryOverhead = 56
)

// A table holds entries up to a size, and then drops some at random. Keeping track of which were
// used last would cost more on every hit than a wrongly dropped link costs to fetch again.
type table struct {
	seed       maphash.Seed
	shardBytes int
	shards     [shardCount]shard
}

type shard struct {
	mu sync.RWMutex
	// entries is by the hash of the code, so a lookup must compare the code itself.
	entries map[uint64]entry
	bytes   int
}

func newTable(bytes uint64) *table {
	t := &table{seed: maphash.MakeSeed(), shardBytes: int(bytes / shardCount)}
	for i := range t.shards {
		t.shards[i].entries = map[uint64]entry{}
	}
	return t
}

func (t *table) find(code domain.Code) (*shard, uint64) {
	hash := maphash.String(t.seed, string(code))
	return &t.shards[hash%shardCount], hash
}

func (t *table) get(code domain.Code) (entry, bool) {
	s, hash := t.find(code)
	s.mu.RLock()
	e, held := s.entries[hash]
	s.mu.RUnlock()
	return e, held && e.code() == code
}

func (t *table) put(e entry) {
	s, hash := t.find(e.code())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(hash)
	s.bytes += len(e) + entryOverhead
	for victim := range s.entries { // A map's order is random.
		if s.bytes <= t.shardBytes {
			break
		}
		s.drop(victim)
	}
	s.entries[hash] = e
}

func (t *table) remove(code domain.Code) {
	s, hash := t.find(code)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(hash)
}

func (s *shard) drop(hash uint64) {
	if e, held := s.entries[hash]; held {
		s.bytes -= len(e) + entryOverhead
		delete(s.entries, hash)
	}
}
