package backup

import (
	"context"
	"time"

	"linkledger/eventstore"
)

const (
	pageSize = 1000
	// storeTimeout keeps a store that has stopped answering from hanging the command.
	storeTimeout = time.Minute
)

// A pager reads a log from its beginning, a record at a time.
type pager struct {
	log   eventstore.Reader
	after eventstore.Position
	page  []eventstore.Record
	ended bool
}

func (p *pager) next(ctx context.Context) (record eventstore.Record, found bool, err error) {
	if len(p.page) == 0 && !p.ended {
		ctx, cancel := context.WithTimeout(ctx, storeTimeout)
		defer cancel()
		if p.page, err = p.log.ReadAll(ctx, p.after, pageSize); err != nil {
			return record, false, err
		}
		p.ended = len(p.page) < pageSize
	}
	if len(p.page) == 0 {
		return record, false, nil
	}
	record = p.page[0]
	p.page = p.page[1:]
	p.after = record.Position
	return record, true, nil
}
