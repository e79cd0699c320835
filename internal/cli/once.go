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

	"linkledger/handlers/problem"
)

var errKeyNotNeeded = errors.New("this command sets or removes something, and takes no --idempotency-key; " +
	"look at the present state before you run it again")

// sendOnce is send for a command's own call.
// A POST carries an idempotency key, and is sent again if its answer is lost.
func (c client) sendOnce(ctx context.Context, term terminal, call call) (json.RawMessage, error) {
	if call.method != http.MethodPost {
		if c.IdempotencyKey != "" && call.method != http.MethodGet {
			return nil, errKeyNotNeeded
		}
		return c.send(ctx, term, call)
	}
	call.idempotencyKey = cmp.Or(c.IdempotencyKey, uuid.NewString())
	answer, err := c.send(ctx, term, call)
	lost := answerWasLost(err)
	if lost && ctx.Err() == nil {
		answer, err = c.send(ctx, term, call)
	}
	if err == nil {
		return answer, c.checkSecretGiven(term, answer)
	}
	refusal, answered := errors.AsType[*problem.Problem](err)
	if answered && refusal.Status >= http.StatusInternalServerError || !answered && lost {
		return nil, fmt.Errorf("%w\nTo try again without doing it twice, add --idempotency-key %s",
			err, call.idempotencyKey)
	}
	return nil, err
}

// answerWasLost reports whether a call may have reached the server, although no answer came.
func answerWasLost(err error) bool {
	unanswered, isSilence := errors.AsType[silence](err)
	if !isSilence {
		return false
	}
	failure, isNetwork := errors.AsType[*net.OpError](unanswered.error)
	return !isNetwork || failure.Op != "dial"
}

// checkSecretGiven fails a repeat whose answer lacks its key or secret, so that no script goes on with an empty one.
func (c client) checkSecretGiven(term terminal, answer json.RawMessage) error {
	var repeat struct{ Notice string }
	if err := json.Unmarshal(answer, &repeat); err != nil {
		return fmt.Errorf("read the server's answer: %w", err)
	}
	if repeat.Notice == "" {
		return nil
	}
	if c.JSON {
		if err := printJSON(term.out, answer); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s\nThe commands for that are `accounts add-key` and `accounts revoke-key`, "+
		"or `webhooks remove` and `webhooks add`", repeat.Notice)
}
