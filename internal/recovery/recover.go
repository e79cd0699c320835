package recovery

import (
	"context"
	"errors"
	"fmt"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// A Request is what an operator says to linkledger recover.
type Request struct {
	Reason string
	// Force goes on though no store shows a rewind, or no dashboard was found.
	Force bool
	// List is given the repairs, while the read models still know what was lost. If it fails, the recovery stops.
	List func([]Repair) error
}

// Recovered says how a recovery ended.
type Recovered struct {
	NewEpoch domain.Epoch `json:"newEpoch"`
	// SkippedIDs is how many generated codes will never be issued, in case the log has lost them.
	SkippedIDs domain.ID `json:"skippedIds"`
}

// Recover repairs a log that has gone back in time, and begins a new epoch. Until that last step,
// every store still shows the rewind, so nothing is served and the command can be run again.
func Recover(ctx context.Context, stores Installation, request Request) (Recovered, error) {
	reason, err := domain.ParseReason(request.Reason)
	if err != nil {
		return Recovered{}, err
	}
	if reason == "" {
		return Recovered{}, errors.New("--reason is empty; say what happened, for the auditors")
	}
	if err := stores.Lock(); err != nil {
		return Recovered{}, err
	}
	log, inspection, err := stores.OpenExistingLog(ctx, AllKinds()...)
	if err != nil {
		return Recovered{}, err
	}
	if err := inspection.checkRecoverable(request.Force); err != nil {
		return Recovered{}, err
	}
	writer, err := commands.NewRecovery(log.Store, inspection.Ledger)
	if err != nil {
		return Recovered{}, err
	}
	table, err := stores.OpenSideTable(ctx)
	if err != nil {
		return Recovered{}, err
	}

	recovered := Recovered{NewEpoch: commands.NewEpoch()}
	if recovered.SkippedIDs, err = writer.SkipCodes(ctx, inspection.Ledger); err != nil {
		return Recovered{}, err
	}
	if err := inspection.RepairLog(ctx, stores, log.Store, writer, request.List); err != nil {
		return Recovered{}, err
	}
	cursorEpoch := inspection.epochToRecoverFrom(SideTable)
	if err := carryCursors(ctx, log.Store, table, cursorEpoch, recovered.NewEpoch); err != nil {
		return Recovered{}, err
	}
	if err := writer.BeginEpoch(ctx, inspection.Ledger, recovered.NewEpoch, reason); err != nil {
		return Recovered{}, fmt.Errorf("begin a new epoch: %w", err)
	}

	// The new epoch's label makes a process that is still on another copy of the log stop using the stores.
	ledger, err := eventstore.LoadLedger(ctx, log.Store)
	if err != nil {
		return recovered, err
	}
	return recovered, inspection.Label(ctx, ledger)
}
