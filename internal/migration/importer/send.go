package importer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"linkledger/commands"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/linkfile"
)

// outageTries is how often a batch is sent while nothing in it gets through: for about half a minute.
const outageTries = 8

// ErrUnreachable is what a Server wraps when it gave no answer, but may yet.
var ErrUnreachable = errors.New("the server did not answer")

// send gives an answer for each row that could be read. It waits out a rate limit however long
// that takes, and an outage for a while. An import is safe to repeat, so it need not know what arrived.
func (j Job) send(ctx context.Context, rows []linkfile.Row) ([]Answer, error) {
	answers := make([]Answer, len(rows))
	var pending []int
	for i, row := range rows {
		if row.Refusal == "" {
			pending = append(pending, i)
		}
	}
	options := commands.ImportOptions{
		Owner:  j.Owner,
		Reason: "Imported from a file: " + j.File.Format,
		DryRun: j.Mode != Import,
	}
	for failures := 0; len(pending) > 0; {
		inputs := make([]commands.ImportLink, len(pending))
		for n, i := range pending {
			inputs[n] = j.inputOf(rows[i])
		}
		got, setback := j.Server.Import(ctx, options, inputs)
		if setback == nil && len(got) != len(inputs) {
			return nil, fmt.Errorf("the server answered for %d of %d links", len(got), len(inputs))
		}
		if setback == nil {
			var left []int
			for n, i := range pending {
				if answers[i] = got[n]; got[n].Problem != nil && passing(got[n].Problem) {
					left, setback = append(left, i), got[n].Problem
				}
			}
			if len(left) < len(pending) {
				failures = 0
			}
			pending = left
		}
		if setback != nil {
			if err := j.wait(ctx, setback, &failures); err != nil {
				return nil, err
			}
		}
	}
	return answers, nil
}

// retry asks the server a question until it answers, or waiting is of no use.
func retry[T any](ctx context.Context, j Job, ask func(context.Context) (T, error)) (T, error) {
	for failures := 0; ; {
		answer, err := ask(ctx)
		if err == nil {
			return answer, nil
		}
		if err := j.wait(ctx, err, &failures); err != nil {
			return answer, err
		}
	}
}

// passing reports whether the same request may do better later.
func passing(err error) bool {
	if found, ok := errors.AsType[*problem.Problem](err); ok {
		return found.Status == http.StatusTooManyRequests || found.Status == http.StatusServiceUnavailable
	}
	return errors.Is(err, ErrUnreachable)
}

// wait pauses after a setback, or gives it back if waiting is of no use.
func (j Job) wait(ctx context.Context, setback error, failures *int) error {
	var pause time.Duration
	if limited, ok := errors.AsType[*problem.Problem](setback); ok && limited.Status == http.StatusTooManyRequests {
		pause = time.Duration(max(limited.RetryAfter, 1)) * time.Second
	} else if *failures++; ctx.Err() == nil && passing(setback) && *failures < outageTries {
		pause = (125 * time.Millisecond) << *failures
	} else {
		return setback
	}
	j.Waiting(setback.Error(), pause)
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
