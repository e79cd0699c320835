package commands

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// beginWithLink is begin for a key that is new. Where the store can, it writes the link in the same commit as the
// request. Nobody else can have known that link's event ID, so the link need not be read back.
// Otherwise it gives no link, and finish writes one.
func (c keyedCreate) beginWithLink(ctx context.Context) (request domain.Request, link domain.Link, err error) {
	requested, wanted, err := c.planOrRefuse(ctx, request)
	if err != nil {
		return request, link, err
	}
	now := c.now(time.Time{})
	ofKey := write{stream: c.stream, after: eventstore.NoStream, at: now, events: []domain.Event{requested}}
	ofLink := wanted.firstWrite(requested.Code, requested.EventID, now, c.manageKeyEvents(requested.Code)...)
	isReused := requested.EventID == uuid.Nil
	// A pair is two events. A password, for one, makes a third.
	if isReused || len(ofLink.events) > 1 {
		request, err = record(ctx, c.Service, c.op, request, ofKey)
		return request, link, err
	}
	first, firstErr := c.op.encode(ofKey)
	second, secondErr := c.op.encode(ofLink)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return request, link, err
	}
	wroteBoth, err := retry(ctx, eventstore.ErrUnavailable, appendAttempts, appendWait, func() (bool, error) {
		_, wroteBoth, err := c.store.AppendPair(ctx, first[0], second[0])
		return wroteBoth, err
	})
	if err != nil {
		return request, link, err
	}
	request = applyWritten(c.Service, c.op, request, ofKey, first)
	if wroteBoth {
		link = applyWritten(c.Service, c.op, link, ofLink, second)
	}
	return request, link, nil
}
