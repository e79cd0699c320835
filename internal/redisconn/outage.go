package redisconn

import (
	"sync/atomic"
	"time"
)

// pauseAfterFailure is how long a shard is left alone after it fails, so that an outage slows few requests.
const pauseAfterFailure = time.Second

// Outages remembers which shards failed when they were last used.
type Outages struct {
	failedAt []atomic.Pointer[time.Time]
	failing  atomic.Int64
}

// NewOutages makes the record for so many shards.
func NewOutages(shards int) *Outages {
	return &Outages{failedAt: make([]atomic.Pointer[time.Time], shards)}
}

// Paused reports whether a shard has failed too lately to be tried again.
func (o *Outages) Paused(shard int) bool {
	failedAt := o.failedAt[shard].Load()
	return failedAt != nil && time.Since(*failedAt) < pauseAfterFailure
}

// NoteFailure reports whether this begins an outage: that is, whether no shard was failing.
func (o *Outages) NoteFailure(shard int) (first bool) {
	return o.failedAt[shard].Swap(new(time.Now())) == nil && o.failing.Add(1) == 1
}

// NoteSuccess reports whether this ends an outage: that is, whether the shard was the last that was failing.
func (o *Outages) NoteSuccess(shard int) (last bool) {
	return o.failedAt[shard].Swap(nil) != nil && o.failing.Add(-1) == 0
}

// Total reports whether every shard is failing.
func (o *Outages) Total() bool { return int(o.failing.Load()) == len(o.failedAt) }
