package kafka

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/clicks"
)

const (
	// A process's refused visits may take one part in refusedParts of Config.MaxBytes.
	refusedParts = 16
	// shareInterval is how often a process whose share is used up asks what has been stored since.
	shareInterval = time.Second
)

// A refusalShare bounds the bytes of refused visits that one process has waiting in the topic, so that a flood of them
// neither pushes clicks out of it nor keeps workers from them for long. Kafka measures a backlog only in messages,
// so each process counts its own bytes.
type refusalShare struct {
	limit int64

	mu sync.Mutex
	// written are the records that are not known to be stored, and used is their size.
	written []writtenRecord
	used    int64
	asked   time.Time
}

type writtenRecord struct {
	partition     int32
	offset, bytes int64
}

func (r *refusalShare) add(record *kgo.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	written := writtenRecord{partition: record.Partition, offset: record.Offset, bytes: int64(len(record.Value))}
	r.written = append(r.written, written)
	r.used += written.bytes
}

// checkRoom is clicks.ErrFull if the share is used up. committed gives each partition's first offset that is unstored.
func (r *refusalShare) checkRoom(ctx context.Context, committed func(context.Context) (map[int32]int64, error)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.used >= r.limit && time.Since(r.asked) >= shareInterval {
		next, err := committed(ctx)
		if err != nil {
			return err
		}
		r.asked = time.Now()
		r.written = slices.DeleteFunc(r.written, func(w writtenRecord) bool { return w.offset < next[w.partition] })
		r.used = 0
		for _, waiting := range r.written {
			r.used += waiting.bytes
		}
	}
	if r.used >= r.limit {
		return clicks.ErrFull
	}
	return nil
}
