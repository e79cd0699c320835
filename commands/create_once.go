package commands

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

const maxIdempotencyKeyLength = 255

// A keyedCreate is a create with an idempotency key. No store writes two streams at once, so it
// takes two steps: a request record fixes the code and the event's ID, and then the link is
// written. Whoever finds the record, after any crash, finishes that same create.
type keyedCreate struct {
	*Service
	op     operation
	caller domain.Caller
	input  CreateLink
	hash   domain.PayloadHash
	stream eventstore.Stream
}

func (s *Service) createOnce(ctx context.Context, op operation, caller domain.Caller, input CreateLink) (Created, error) {
	if _, err := domain.ParseLine("Idempotency-Key", input.IdempotencyKey, maxIdempotencyKeyLength); err != nil {
		return Created{}, err
	}
	payload, err := json.Marshal(input)
	if err != nil {
		return Created{}, err
	}
	sum := sha256.Sum256(payload)
	create := keyedCreate{
		Service: s, op: op, caller: caller, input: input,
		hash: domain.PayloadHash(hex.EncodeToString(sum[:])), stream: eventstore.RequestStream(caller.Account, input.IdempotencyKey),
	}
	return retryConflicts(ctx, func() (Created, error) {
		request, err := eventstore.Load[domain.Request](ctx, s.store, create.stream)
		if err == nil && !request.Exists() {
			request, err = create.begin(ctx)
		}
		if err != nil {
			return Created{}, err
		}
		if request.PayloadHash != create.hash {
			return Created{}, domain.ErrKeyReused
		}
		return create.finish(ctx, request)
	})
}

// begin records the request. One that is refused records nothing, so its key stays free.
func (c keyedCreate) begin(ctx context.Context) (domain.Request, error) {
	requested, refusal := c.plan(ctx)
	if refusal != nil {
		// A twin may have got there since the key was read: then the "taken" alias is our own.
		if request, err := eventstore.Load[domain.Request](ctx, c.store, c.stream); err != nil || request.Exists() {
			return request, err
		}
		return domain.Request{}, refusal
	}
	return record(ctx, c.Service, c.op, domain.Request{}, write{
		stream: c.stream, after: eventstore.NoStream, at: c.now(time.Time{}), events: []domain.Event{requested},
	})
}

func (c keyedCreate) plan(ctx context.Context) (domain.CreateRequested, error) {
	wanted, err := c.parseNewLink(ctx, c.caller.Account, c.input)
	if err != nil {
		return domain.CreateRequested{}, err
	}
	if existing, err := c.findReusable(ctx, c.input, wanted); err != nil || existing.Exists() {
		return domain.CreateRequested{Code: existing.Code, PayloadHash: c.hash}, err
	}
	if wanted.Alias != "" {
		if taken, err := c.taken(ctx, wanted.Alias); err != nil {
			return domain.CreateRequested{}, err
		} else if taken {
			return domain.CreateRequested{}, c.aliasTaken(ctx, wanted.Alias)
		}
	}
	if err := c.admit(ctx, c.caller, wanted); err != nil {
		return domain.CreateRequested{}, err
	}
	code, err := c.chooseCode(ctx, wanted)
	return domain.CreateRequested{Code: code, EventID: newUUID(), PayloadHash: c.hash}, err
}

// finish answers from the link as the log has it, writing it first if need be. An append
// cannot say whether it wrote or only repeated a twin's, so the answer is always read back.
func (c keyedCreate) finish(ctx context.Context, request domain.Request) (Created, error) {
	for range 2 * codeAttempts {
		records, err := eventstore.ReadWhole(ctx, c.store, eventstore.LinkStream(request.Code))
		switch {
		case err != nil:
		case len(records) == 0:
			err = c.writeLink(ctx, request)
		case request.Reused() || records[0].ID == request.EventID:
			link, err := eventstore.Fold(domain.Link{}, records...)
			return Created{Link: link, Reused: request.Reused()}, err
		case c.input.Alias != "":
			err = c.aliasTaken(ctx, request.Code)
		default:
			request, err = c.replaceCode(ctx, request)
		}
		if err != nil {
			return Created{}, err
		}
	}
	return Created{}, ErrNoFreeCode
}

func (c keyedCreate) writeLink(ctx context.Context, request domain.Request) error {
	wanted, err := c.parseNewLink(ctx, c.caller.Account, c.input)
	if err != nil {
		return err
	}
	if _, err := c.issue(ctx, c.op, wanted, request.Code, request.EventID); !errors.Is(err, eventstore.ErrConflict) {
		return err
	}
	return nil
}

// replaceCode records the next code before it is tried, so that twins agree on it.
func (c keyedCreate) replaceCode(ctx context.Context, request domain.Request) (domain.Request, error) {
	code, err := c.codes.next(ctx)
	if err != nil {
		return request, err
	}
	return record(ctx, c.Service, c.op, request, write{
		stream: c.stream, after: request.Last.Revision, at: c.now(request.Last.At), events: []domain.Event{domain.CreateCodeReplaced{Code: code}},
	})
}
