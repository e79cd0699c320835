package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"linkledger/commands"
	"linkledger/readmodels/dashboard"
)

const (
	transferInterval = time.Second
	// transferTurn is how long one transfer works before the next has a turn.
	transferTurn = 30 * time.Second
)

// Transfers finishes the transfers of whole accounts that their requests could not, or that a crash cut short.
type Transfers struct {
	Dashboard *dashboard.Tables
	Commands  *commands.Service
	Logger    *slog.Logger
}

// Run works until the context ends.
func (t Transfers) Run(ctx context.Context) {
	Repeat(ctx, t.Logger, "transferring an account's links", transferInterval, t.pass)
}

func (t Transfers) pass(ctx context.Context) error {
	listing, cancel := context.WithTimeout(ctx, upkeepTimeout)
	defer cancel()
	accounts, failures := t.Dashboard.RunningTransfers(listing)
	for _, id := range accounts {
		turn, endTurn := context.WithTimeout(ctx, transferTurn)
		if _, err := t.Commands.FinishTransfer(turn, id); turn.Err() == nil {
			failures = errors.Join(failures, err)
		}
		endTurn()
	}
	return failures
}
