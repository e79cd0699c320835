package resolution

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/bits-and-blooms/bloom/v3"
	"github.com/cenkalti/backoff/v5"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	firstFilterSize = 1 << 20
	// falsePositiveRate is each filter's. Their sum stays under 1% beyond a billion links, at under 4 bytes a link.
	falsePositiveRate = 0.0008
	loadBatchSize     = 2000
	loadRetryPause    = time.Second
)

// issuedCodes is a Bloom filter of every code in the log. When it is full, another of twice the size joins it.
type issuedCodes struct {
	filters []*bloom.BloomFilter
	// room is how many more codes the last filter can take.
	room int
	// complete means that it has the codes from before the follower began too. Until then it can rule nothing out.
	complete bool
}

func (c *issuedCodes) add(record eventstore.Record) {
	code, isLink := record.Stream.Link()
	if !isLink || record.Revision != 0 {
		return
	}
	if c.room == 0 {
		c.room = firstFilterSize << len(c.filters)
		c.filters = append(c.filters, bloom.NewWithEstimates(uint(c.room), falsePositiveRate))
	}
	c.room--
	c.filters[len(c.filters)-1].AddString(string(code))
}

// lacks reports whether the code is sure not to have been issued.
func (c *issuedCodes) lacks(code domain.Code) bool {
	for _, filter := range c.filters {
		if filter.TestString(string(code)) {
			return false
		}
	}
	return c.complete
}

// A History is the part of the event store that Learn reads.
type History interface {
	ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error)
}

// Learn reads the codes that were issued up to Config.Head, waiting out any outage. Once it
// has them, a code that was never issued is refused without a read of its stream.
func (r *Resolver) Learn(ctx context.Context, log History) {
	var at eventstore.Position
	readNext := func() ([]eventstore.Record, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*readTimeout)
		defer cancel()
		records, err := log.ReadAll(ctx, at, loadBatchSize)
		if len(records) == 0 {
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		return records, err
	}
	for at.Before(r.start) {
		records, err := backoff.Retry(ctx, readNext,
			backoff.WithBackOff(backoff.NewConstantBackOff(loadRetryPause)), backoff.WithMaxElapsedTime(0))
		if err != nil {
			return // Only the end of ctx stops the retries.
		}
		r.cache.addIssued(records)
		at = records[len(records)-1].Position
	}
	r.cache.markIssuedComplete()
}
