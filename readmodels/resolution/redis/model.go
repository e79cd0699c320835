// Package redis is the resolution model that all processes share: each link's whole state, in Redis.
//
// Redis may evict anything, start empty, go back to an old snapshot or promote a replica that lacks writes. None of
// that can make an answer wrong, because every record says how current it is; model.lua keeps that true.
package redis

import (
	"context"
	"fmt"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
	"linkledger/internal/redisconn"
	"linkledger/readmodels/resolution"
)

// layout is raised when records change. Each layout has keys of its own, which are filled from the log.
const layout = 1

// A Model is one log's records in Redis: the live generation, or a draft of the next.
type Model struct {
	client goredis.UniversalClient
	// name is what follows a shard's prefix in its keys.
	name string
	shards
	// outages are those that visits have met.
	outages *redisconn.Outages
}

// New makes the live model of a log. It does not need Redis to be up.
func New(
	client goredis.UniversalClient, epoch domain.Epoch, log eventstore.StreamReader, sealer *sealing.Sealer,
) *Model {
	prefixes := redisconn.ShardPrefixes(client)
	m := &Model{
		client:  client,
		name:    fmt.Sprintf("{%s}:links%d", epoch, layout),
		outages: redisconn.NewOutages(len(prefixes)),
	}
	script := goredis.NewScript(source)
	for i, prefix := range prefixes {
		m.shards = append(m.shards, shard{
			client:    client,
			script:    script,
			log:       log,
			sealer:    sealer,
			failsOver: redisconn.FailsOver(client),
			index:     i,
			count:     len(prefixes),
			key:       prefix + m.name,
		})
	}
	return m
}

// IsSharded reports whether the records are spread over a cluster.
func (m *Model) IsSharded() bool { return len(m.shards) > 1 }

func (m *Model) shardOf(code domain.Code) shard {
	return m.shards[redisconn.ShardOf(string(code), len(m.shards))]
}

// Lookup implements resolution.Shared.
func (m *Model) Lookup(ctx context.Context, code domain.Code) (found resolution.Copy, err error) {
	err = m.forVisit(code, func(s shard) (err error) {
		found, err = s.lookup(ctx, code)
		return err
	})
	return found, err
}

// Offer implements resolution.Shared.
func (m *Model) Offer(ctx context.Context, offered resolution.Copy) error {
	return m.forVisit(offered.Link.Code, func(s shard) error { return s.offer(ctx, offered) })
}

// forVisit uses a link's shard. After an error the resolver leaves all of Redis alone for a while. So as long as any
// shard works, one that fails is left alone here instead, and seems to have no records.
func (m *Model) forVisit(code domain.Code, use func(shard) error) error {
	s := m.shardOf(code)
	if m.IsSharded() && m.outages.Paused(s.index) {
		return nil
	}
	err := use(s)
	if err == nil {
		m.outages.NoteSuccess(s.index)
		return nil
	}
	m.outages.NoteFailure(s.index)
	if m.outages.Total() {
		return err
	}
	return nil
}

// shards are all of a model's shards, or some of them.
type shards []shard

// each works on every shard at once, and gives each one's error.
func (all shards) each(work func(i int, s shard) error) []error {
	errs := make([]error, len(all))
	var working sync.WaitGroup
	for i, s := range all {
		working.Go(func() { errs[i] = work(i, s) })
	}
	working.Wait()
	return errs
}

// leavingTime gives the context for asking shards of which some may be silent. It ends after half of the time that is
// left, so that the caller can still use the answers of the others.
func (all shards) leavingTime(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited || len(all) == 1 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)/2)
}
