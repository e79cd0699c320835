package mail

import (
	"context"
	"time"
)

// A Status is the state of the outbox.
type Status struct {
	// Waiting counts notices and outcomes. AtLeast says that counting stopped there.
	Waiting int
	AtLeast bool
	// Of those, Refused wait to be tried again, and Limited wait for their recipients' limits.
	Refused, Limited int
	// Refusal is the answer to one of the Refused.
	Refusal string
	// Lag is how long ago the first in line should have been sent.
	Lag time.Duration
	// Paused says that a restore holds mail back. Failure says why the SMTP server cannot be used, if it cannot.
	Paused  bool
	Failure string
}

// ReadStatus measures the outbox. It works whether or not any Sender runs.
func ReadStatus(ctx context.Context, config Config) (status Status, err error) {
	if status.Paused, err = config.paused(ctx); err != nil {
		return status, err
	}
	if status.Failure, err = config.Side.Get(ctx, config.failureKey()); err != nil {
		return status, err
	}
	letters, err := readOutbox(ctx, config.Side, outboxEnd)
	status.AtLeast = len(letters) == outboxPage
	for _, l := range letters {
		status.Waiting += l.count()
		status.Lag = max(status.Lag, config.Now().Sub(l.DueAt)-quietTime)
		switch {
		case l.Refusal != "":
			status.Refused += l.count()
			status.Refusal = l.Refusal
		case !l.HeldSince.IsZero():
			status.Limited += l.count()
		}
	}
	return status, err
}
