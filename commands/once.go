package commands

import (
	"context"
	"errors"

	"linkledger/domain"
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
// Create has a protocol of its own, and takes its key in wire.CreateLink.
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
