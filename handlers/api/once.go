package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/commands"
	"linkledger/domain"
)

// serveOnce serves a route, and makes a POST with an Idempotency-Key take effect once. Routes need do nothing for it.
func (s *server) serveOnce(ctx context.Context, route route, r request) (response, error) {
	if route.method != http.MethodPost || route.createsLinks {
		return route.serve(ctx, r)
	}
	key, err := r.idempotencyKey()
	if err != nil {
		return response{}, err
	}
	if key == "" {
		return route.serve(ctx, r)
	}
	account, err := s.keyOwner(ctx, route, r, key)
	if err != nil {
		return response{}, err
	}
	limit := int64(maxBodyBytes)
	if route.bulk {
		limit = maxBulkBodyBytes
	}
	body, err := r.readBody(limit)
	if err != nil {
		return response{}, err
	}
	r.Request = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))

	var answer response
	keyed := commands.Request{Account: account, Key: key, Payload: payloadOf(r, body)}
	_, err = s.Commands.Once(ctx, keyed, func(ctx context.Context) error {
		serve := route.serve
		if route.repeat != nil && commands.Finished(ctx) {
			serve = route.repeat
		}
		var err error
		answer, err = serve(ctx, r)
		return err
	})
	return answer, err
}

// keyOwner gives the account whose idempotency key this is, or none. On a public
// route, an API key is looked at only if the idempotency key will not do without one.
func (s *server) keyOwner(ctx context.Context, route route, r request, key string) (domain.AccountID, error) {
	if !route.public || domain.IsRandomUUID(key) || r.Header.Get("Authorization") == "" {
		return r.caller.Account, nil
	}
	err := s.authenticate(ctx, &r)
	if errors.Is(err, domain.ErrBadKey) {
		return "", nil
	}
	return r.caller.Account, err
}

// payloadOf gives all that a request asks for. Spacing and the order of fields make no difference to it.
// Hashes of it are stored for good, so its form must never change.
func payloadOf(r request, body []byte) []byte {
	canonical := jsontext.Value(bytes.Clone(body))
	if len(body) == 0 || string(body) == "null" {
		canonical = jsontext.Value("{}")
	}
	if canonical.Canonicalize() != nil {
		canonical = body // The route will say what is wrong with it.
	}
	return fmt.Appendf(nil, "%q %q %q %s",
		r.URL.Path, r.URL.Query().Encode(), r.Header.Values("If-Match"), []byte(canonical))
}

// keyNotice tells the sender of a repeated request how to replace the key that it is not given again.
func keyNotice(account domain.AccountID, id domain.KeyID) string {
	return fmt.Sprintf("This repeats an earlier request, and a key is shown only once. If it was lost, add another "+
		"with POST /accounts/%[1]s/keys, and revoke this one with DELETE /accounts/%[1]s/keys/%[2]s.", account, id)
}

// secretNotice is keyNotice for a webhook's secret.
func secretNotice(id domain.WebhookID) string {
	return fmt.Sprintf("This repeats an earlier request, and a secret is shown only once. If it was lost, "+
		"remove the webhook with DELETE /webhooks/%s, and add it again with a new Idempotency-Key.", id)
}
