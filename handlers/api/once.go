package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/commands"
	"linkledger/domain"
)

// handleOnce calls the route's handler, and makes a POST with an Idempotency-Key take effect once.
// Handlers need do nothing for it.
func (s *server) handleOnce(ctx context.Context, r request) (response, error) {
	handle := r.route.handler
	if r.route.method != http.MethodPost || r.route.createsLinks {
		return handle(ctx, r)
	}
	key, err := r.idempotencyKey()
	if err != nil {
		return response{}, err
	}
	if key == "" {
		return handle(ctx, r)
	}
	account, err := s.keyOwner(ctx, r, key)
	if err != nil {
		return response{}, err
	}
	body, err := r.readBody()
	if err != nil {
		return response{}, err
	}
	r.body = body

	var answer response
	keyed := commands.Request{Account: account, Key: key, Payload: payloadOf(r, body)}
	_, err = s.Commands.Once(ctx, keyed, func(ctx context.Context) (err error) {
		if r.route.repeat != nil && commands.Finished(ctx) {
			answer, err = r.route.repeat(ctx, r)
		} else {
			answer, err = handle(ctx, r)
		}
		return err
	})
	return answer, err
}

// keyOwner gives the account whose idempotency key this is, or none. On a public
// route, an API key is looked at only if the idempotency key will not do without one.
func (s *server) keyOwner(ctx context.Context, r request, key string) (domain.AccountID, error) {
	if r.caller.OnlyLink != "" {
		return "", nil
	}
	if !r.route.public || domain.IsRandomUUID(key) || r.Header.Get("Authorization") == "" {
		return r.caller.Account, nil
	}
	err := s.authenticate(ctx, &r)
	if errors.Is(err, domain.ErrBadKey) || r.caller.OnlyLink != "" {
		return "", nil
	}
	return r.caller.Account, err
}

// payloadOf gives all that a request asks for. Spacing and the order of fields make no difference to it.
// Hashes of it are stored for good, so its form must never change.
func payloadOf(r request, body []byte) []byte {
	if isEmptyBody(body) {
		body = []byte("{}")
	}
	head := fmt.Appendf(nil, "%q %q %q ", r.URL.Path, r.URL.Query().Encode(), r.Header.Values("If-Match"))
	// The encoder works in this buffer. Left to grow its own, it would take six times the memory of a large body.
	// It doubles a buffer that it leaves with less than a quarter to spare.
	payload := bytes.NewBuffer(slices.Grow(head, len(body)+len(body)/3))
	encoder := jsontext.NewEncoder(payload,
		jsontext.CanonicalizeRawInts(true), jsontext.CanonicalizeRawFloats(true), jsontext.ReorderRawObjects(true))
	if err := encoder.WriteValue(body); err != nil {
		// A body that is not JSON counts as it is, and the handler will say what is wrong with it.
		return append(payload.Bytes()[:len(head)], body...)
	}
	return bytes.TrimSuffix(payload.Bytes(), []byte("\n"))
}

// keyNotice tells the sender of a repeated request how to replace the key that it is not given again.
func keyNotice(account domain.AccountID, id domain.KeyID) string {
	return fmt.Sprintf("This repeats an earlier request, and a key is shown only once. If it was lost, add another "+
		"with POST /accounts/%[1]s/keys, and revoke this one with DELETE /accounts/%[1]s/keys/%[2]s.", account, id)
}

// secretNotice is keyNotice for a webhook's secret.
func secretNotice(id domain.WebhookID) string {
	return fmt.Sprintf("This repeats an earlier request, and a secret is shown only once. If it was lost, "+
		"make another with POST /webhooks/%s/rotate and a new Idempotency-Key.", id)
}
