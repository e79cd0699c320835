package resolution

import (
	"context"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	firstFilterSize = 1 << 20
	// falseShare is each filter's. Their sum stays under 1% beyond a billion links, at under 4 bytes for each.
	falseShare = 0.0008
	learnBatch = 2000
	learnPause = time.Second
)

// issuedCodes is a Bloom filter of every code in the log. When it is full, another of twice the size joins it.
type issuedCodes struct {
	filters []*bloom.BloomFilter
	room    int
	// whole means that it has the codes from before the follower's start too. Until then it can rule nothing out.
	whole bool
}

func (c *issuedCodes) add(record eventstore.Record) {
	code, isLink := record.Stream.Link()
	if !isLink || record.Revision != 0 {
		return
	}
	if c.room == 0 {
		c.room = firstFilterSize << len(c.filters)
		c.filters = append(c.filters, bloom.NewWithEstimates(uint(c.room), falseShare))
	}
	c.room--
	c.filters[len(c.filters)-1].AddString(string(code))
}

func (c *issuedCodes) lacks(code domain.Code) bool {
	for _, filter := range c.filters {
		if filter.TestString(string(code)) {
			return false
		}
	}
	return c.whole
}

// A History is the part of the event store that Learn reads.
type History interface {
	ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error)
}

// Learn reads the codes that were issued up to Config.Head, waiting out any outage. Once it
// has them, a code that was never issued is refused without a read of its stream.
func (r *Resolver) Learn(ctx context.Context, log History) {
	var at eventstore.Position
	for at.Before(r.start) {
		bounded, cancel := context.WithTimeout(ctx, 5*readTimeout)
		records, err := log.ReadAll(bounded, at, learnBatch)
		if cancel(); err == nil && len(records) > 0 {
			r.cache.learn(records)
			at = records[len(records)-1].Position
			continue
		}
		select {
		case <-time.After(learnPause):
		case <-ctx.Done():
			return
		}
	}
	r.cache.learnt()
}
