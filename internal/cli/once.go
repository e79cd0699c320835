package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/google/uuid"

	"linkledger/wire"
)

var errKeyNotNeeded = errors.New("this command sets or removes something, and takes no --idempotency-key; " +
	"look at the present state before you run it again")

// sendOnce sends the call that a command exists to make. A POST carries an idempotency key, so it takes effect only
// once, and it is sent a second time if its answer is lost.
func (c client) sendOnce(ctx context.Context, call call) (json.RawMessage, error) {
	if call.method != http.MethodPost {
		if c.IdempotencyKey != "" && call.method != http.MethodGet {
			return nil, errKeyNotNeeded
		}
		return c.send(ctx, call)
	}
	call.idempotencyKey = cmp.Or(c.IdempotencyKey, uuid.NewString())
	answer, err := c.send(ctx, call)
	lost := answerWasLost(err)
	if lost && ctx.Err() == nil {
		answer, err = c.send(ctx, call)
	}
	if err == nil {
		return answer, c.checkSecretGiven(answer)
	}
	refusal, answered := errors.AsType[*wire.Problem](err)
	serverFailed := answered && refusal.Status >= http.StatusInternalServerError
	if serverFailed || (lost && !answered) {
		return nil, fmt.Errorf("%w\nTo try again without doing it twice, add --idempotency-key %s",
			err, call.idempotencyKey)
	}
	return nil, err
}

// answerWasLost reports whether a call may have reached the server, although no answer came.
func answerWasLost(err error) bool {
	unanswered, ok := errors.AsType[noAnswer](err)
	if !ok {
		return false
	}
	failure, isNetwork := errors.AsType[*net.OpError](unanswered.error)
	return !isNetwork || failure.Op != "dial"
}

// checkSecretGiven fails a repeat whose answer lacks its key or secret, so that no script goes on with an empty one.
func (c client) checkSecretGiven(answer json.RawMessage) error {
	// Of the answers that hold a secret (wire.Account, AddedKey and Webhook), each has a notice in its place.
	repeat, err := decode[struct{ Notice string }](answer)
	if err != nil || repeat.Notice == "" {
		return err
	}
	if c.JSON {
		_ = printJSON(c.term.out, answer) // Main reports lost output.
	}
	return fmt.Errorf("%s\nThe commands for that are `accounts add-key` and `accounts revoke-key`, "+
		"or `webhooks rotate`", repeat.Notice)
}
