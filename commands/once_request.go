package commands

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A keyedRequest is one sending of a Request. It keeps the stream of the idempotency key up to date.
type keyedRequest struct {
	service *Service
	stream  eventstore.Stream
	hash    domain.PayloadHash

	mu    sync.Mutex
	state domain.Request
	// op is that of the latest step. The key's own events are recorded under it.
	op operation
	// steps counts the steps begun on each stream.
	steps map[eventstore.Stream]int
	// unchanged has each step that found nothing to change, with the revision of its stream.
	unchanged map[domain.StepID]domain.Revision
	// wrote means that this sending recorded a change.
	wrote bool
	// repeated means that it met a step which an earlier sending had done.
	repeated bool
}

// openRequest checks the idempotency key, and loads what earlier sendings have recorded under it.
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

// finish records that the request succeeded, if it ran any command.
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
		hasEffect := r.wrote || r.repeated || r.state.Finished
		holdsKey := r.state.PayloadHash == r.hash
		if len(r.steps) == 0 || hasEffect || !holdsKey {
			return nil
		}
		return []domain.Event{domain.RequestReleased{}}
	})
}
