package commands

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Request is one that its sender may send again.
type Request struct {
	// Account is empty for a caller with no API key.
	Account domain.AccountID
	// Key is the idempotency key.
	Key string
	// Payload is all that the request asks for, in a form that is the same each time it is sent.
	Payload []byte
}

// Once runs the commands of a request so that they take effect once, however often and wherever the request
// is sent. It reports whether this was a repeat. Every command that is given run's context is covered:
//
//   - Before the first change, the key's own stream binds the key to the payload.
//   - Each change is a step, whose events carry its ID. A repeat finds them, and does not decide that step again.
//   - New things get IDs that follow from the key and the payload, so a repeat looks in the same streams.
//   - After success the key's stream says so, which also settles the steps that found nothing to change.
//
// A request that runs no command, or is refused before it changes anything, leaves its key free.
// Create has a protocol of its own, and takes its key in CreateLink.
func (s *Service) Once(ctx context.Context, request Request, run func(context.Context) error) (bool, error) {
	keyed, err := s.openRequest(ctx, request)
	if err != nil {
		return false, err
	}
	if err := run(context.WithValue(ctx, requestContextKey{}, keyed)); err != nil {
		if _, refused := errors.AsType[*domain.Refusal](err); refused {
			keyed.release(ctx)
		}
		return false, err
	}
	err = keyed.finish(ctx)
	if err != nil && keyed.hasEffect() {
		// The change is recorded and a repeat will find it. Failing now would only lose a secret that is given once.
		err = nil
	}
	return keyed.repeated && !keyed.wrote, err
}

// Finished reports whether the context is that of a request which has succeeded before. Commands know this by
// themselves. It is for a caller that also acts outside the log, and must not do so again.
func Finished(ctx context.Context) bool {
	request := requestOf(ctx)
	return request != nil && request.current().Finished
}

type requestContextKey struct{}

// requestOf gives the request that a command runs for, or nil if it has no idempotency key.
func requestOf(ctx context.Context) *keyedRequest {
	request, _ := ctx.Value(requestContextKey{}).(*keyedRequest)
	return request
}

// withoutRequest is for a write that is safe to repeat by its own means.
func withoutRequest(ctx context.Context) context.Context {
	if requestOf(ctx) == nil {
		return ctx
	}
	return context.WithValue(ctx, requestContextKey{}, (*keyedRequest)(nil))
}

// newID makes the ID of a new thing, of which a request makes at most one for each name.
// It is random, unless the request has an idempotency key: then every repeat gets the same ID.
func newID(ctx context.Context, name string, bytes int) string {
	request := requestOf(ctx)
	if request == nil {
		return randomHex(bytes)
	}
	return request.derive("id "+name, bytes)
}

// A keyedRequest is one sending of a Request.
type keyedRequest struct {
	service *Service
	stream  eventstore.Stream
	hash    domain.PayloadHash

	mu    sync.Mutex
	state domain.Request
	// op is that of the latest step. The key's own events are recorded under it.
	op operation
	// steps counts the steps begun on each stream.
	steps     map[eventstore.Stream]int
	unchanged map[domain.StepID]domain.Revision
	// wrote means that this sending recorded a change, and repeated that it met a step which an earlier one took.
	wrote, repeated bool
}

func (s *Service) openRequest(ctx context.Context, request Request) (*keyedRequest, error) {
	if err := domain.CheckIdempotencyKey(request.Key); err != nil {
		return nil, err
	}
	if request.Account == "" && !domain.IsRandomUUID(request.Key) {
		return nil, domain.ErrKeyNotRandom
	}
	// The key is stored nowhere. Hashing with it keeps a payload, such as a reporter's contact, from being guessed.
	mac := hmac.New(sha256.New, []byte(request.Key))
	mac.Write(request.Payload)
	keyed := &keyedRequest{
		service:   s,
		stream:    eventstore.RequestStream(request.Account, request.Key),
		hash:      domain.PayloadHash(hex.EncodeToString(mac.Sum(nil))),
		steps:     map[eventstore.Stream]int{},
		unchanged: map[domain.StepID]domain.Revision{},
	}
	return keyed, keyed.load(ctx)
}

// loadRequest reads a key's stream, and refuses a key that is in use for another payload.
func (s *Service) loadRequest(
	ctx context.Context, stream eventstore.Stream, hash domain.PayloadHash,
) (domain.Request, error) {
	request, err := eventstore.Load[domain.Request](ctx, s.store, stream)
	if err != nil || !request.Exists() || request.PayloadHash == hash {
		return request, err
	}
	lost, err := s.lostItsCode(ctx, request)
	if err != nil {
		return request, err
	}
	if !lost {
		return request, domain.ErrKeyReused
	}
	return request, nil
}

func (r *keyedRequest) load(ctx context.Context) error {
	state, err := r.service.loadRequest(ctx, r.stream, r.hash)
	if err == nil {
		r.state = state
	}
	return err
}

func (r *keyedRequest) current() domain.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

func (r *keyedRequest) hasEffect() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wrote || r.repeated
}

// derive gives a value that is the same for every sending of the request, and that no outsider can foresee.
func (r *keyedRequest) derive(purpose string, bytes int) string {
	mac := hmac.New(sha256.New, []byte(r.service.config.Log.PermutationKey))
	fmt.Fprintf(mac, "request %s %s %s", r.stream, r.hash, purpose)
	return hex.EncodeToString(mac.Sum(nil)[:bytes])
}

// advance appends to the key's stream, and decides again if another sending gets in between.
func (r *keyedRequest) advance(ctx context.Context, op operation, decide func() []domain.Event) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	stale := false
	_, err := retryConflicts(ctx, func() (domain.Request, error) {
		if stale {
			if err := r.load(ctx); err != nil {
				return r.state, err
			}
		}
		stale = true
		var err error
		r.state, err = extend(withoutRequest(ctx), r.service, op, r.stream, r.state, decide())
		return r.state, err
	})
	return err
}

// acceptance gives the event that binds the key to the payload, unless it is bound already.
func (r *keyedRequest) acceptance() []domain.Event {
	if r.state.PayloadHash == r.hash {
		return nil
	}
	return []domain.Event{domain.RequestAccepted{PayloadHash: r.hash}}
}

// accept comes before each write. It gives a conflict if another sending has finished the request
// meanwhile, so that the step starts again and finds that out.
func (r *keyedRequest) accept(ctx context.Context, op operation) error {
	if err := r.advance(ctx, op, r.acceptance); err != nil {
		return err
	}
	if r.current().Finished {
		return fmt.Errorf("%w: the request has finished already", eventstore.ErrConflict)
	}
	return nil
}

func (r *keyedRequest) finish(ctx context.Context) error {
	return r.advance(ctx, r.op, func() []domain.Event {
		if len(r.steps) == 0 || r.state.Finished {
			return nil
		}
		return append(r.acceptance(), domain.RequestFinished{Unchanged: r.unchanged})
	})
}

// release frees the key of a request that lost a race after it was accepted, and was then refused.
// If that fails, the caller still needs to hear the refusal, and sending the request again frees the key.
func (r *keyedRequest) release(ctx context.Context) {
	_ = r.advance(ctx, r.op, func() []domain.Event {
		if len(r.steps) == 0 || r.wrote || r.repeated || r.state.Finished || r.state.PayloadHash != r.hash {
			return nil
		}
		return []domain.Event{domain.RequestReleased{}}
	})
}
