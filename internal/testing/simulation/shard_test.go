package simulation

import (
	"hash/crc32"
	"maps"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/readmodels/resolution"
)

// A readModel holds every link's state, spread over shards. It stands for Redis, or with one shard and no loss of data,
// for the dashboard.
type readModel struct {
	kind   recovery.Kind
	shards []*shard
}

func newReadModel(kind recovery.Kind, shardCount int) *readModel {
	model := &readModel{kind: kind}
	for range shardCount {
		model.shards = append(model.shards, &shard{data: shardData{epochs: map[domain.Epoch]*links{}}})
	}
	return model
}

func (m *readModel) shardOf(code domain.Code) int {
	return int(crc32.ChecksumIEEE([]byte(code)) % uint32(len(m.shards)))
}

// A shard is one server of a read model.
type shard struct {
	server

	mu   sync.Mutex
	data shardData
}

type shardData struct {
	label  recovery.Label
	epochs map[domain.Epoch]*links
}

// links are what a shard holds for one epoch. They keep the rules of readmodels/resolution/redis/model.lua.
type links struct {
	progress  eventstore.Progress
	watermark time.Time
	records   map[domain.Code]record
}

type record struct {
	link    domain.Link
	through eventstore.Position
	asOf    time.Time
	// followed means that it holds every event of its link up to the bookmark.
	followed bool
}

// use runs work as one atomic step.
func (s *shard) use(work func(*shardData)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work(&s.data)
}

// snapshot gives a copy of all that the shard holds.
func (s *shard) snapshot() shardData {
	s.mu.Lock()
	defer s.mu.Unlock()
	copied := shardData{label: s.data.label, epochs: map[domain.Epoch]*links{}}
	for epoch, held := range s.data.epochs {
		copied.epochs[epoch] = &links{held.progress, held.watermark, maps.Clone(held.records)}
	}
	return copied
}

func (d *shardData) in(epoch domain.Epoch) *links {
	if d.epochs[epoch] == nil {
		d.epochs[epoch] = &links{records: map[domain.Code]record{}}
	}
	return d.epochs[epoch]
}

// put stores a record unless that would take its revision back.
func (l *links) put(next record) {
	held, isHeld := l.records[next.link.Code]
	if isHeld && held.link.Revision > next.link.Revision {
		return
	}
	if isHeld && held.link.Revision == next.link.Revision {
		next.followed = next.followed || held.followed
		next = next.currentTo(held.through, held.asOf)
	}
	l.records[next.link.Code] = next
}

func (l *links) offer(offered resolution.Copy) {
	followed := !offered.Through.Before(l.progress.Bookmark.Position)
	l.put(record{link: *offered.Link, through: offered.Through, asOf: offered.AsOf, followed: followed})
}

func (l *links) lookup(code domain.Code) resolution.Copy {
	held, isHeld := l.records[code]
	if l.progress.Halted != "" {
		return resolution.Copy{}
	}
	if !isHeld {
		return resolution.Copy{Mark: l.progress.Bookmark}
	}
	if held.followed {
		held = held.currentTo(l.progress.Bookmark.Position, l.watermark)
	}
	return resolution.Copy{Link: &held.link, Through: held.through, AsOf: held.asOf, Mark: l.progress.Bookmark}
}

// currentTo gives the record with the later of each claim.
func (r record) currentTo(through eventstore.Position, asOf time.Time) record {
	if r.through.Before(through) {
		r.through = through
	}
	if r.asOf.Before(asOf) {
		r.asOf = asOf
	}
	return r
}
