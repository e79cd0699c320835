package resolution

import (
	"context"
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

func (c *issuedCodes) add(code domain.Code) {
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

// A Catalogue is the part of the event store that Learn reads.
type Catalogue interface {
	ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error)
}

// Learn reads the codes that were issued before the follower began, waiting out any outage. Once it
// has them, a code that was never issued is refused without a read of its stream.
func (r *Resolver) Learn(ctx context.Context, log Catalogue) {
	var page eventstore.LinkPage
	readNext := func() (eventstore.LinkPage, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*readTimeout)
		defer cancel()
		return log.ListLinks(ctx, page.Next, loadBatchSize)
	}
	for !page.IsLast {
		next, err := backoff.Retry(ctx, readNext,
			backoff.WithBackOff(backoff.NewConstantBackOff(loadRetryPause)), backoff.WithMaxElapsedTime(0))
		if err != nil {
			return // Only the end of ctx stops the retries.
		}
		page = next
		r.cache.addIssued(page.Codes)
	}
	r.cache.markIssuedComplete()
}
