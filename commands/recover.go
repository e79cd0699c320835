package commands

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// A Recovery writes to a log that has lost events, while no process serves it. Its events share one operation.
// It takes no caller: whoever runs it holds the stores themselves.
type Recovery struct {
	service *Service
	op      operation
}

// NewRecovery begins a recovery of the log.
func NewRecovery(store eventstore.Store, ledger domain.Ledger) (Recovery, error) {
	service, err := New(Config{Store: store, Log: ledger.LogStarted})
	return Recovery{service: service, op: newOperation(domain.JobRecover.Actor())}, err
}

// MendLink repairs a link from a state that the log has lost.
func (r Recovery) MendLink(ctx context.Context, known domain.Link) ([]domain.Remedy, error) {
	if err := r.useUpVisits(ctx, known); err != nil {
		return nil, err
	}
	stream := eventstore.LinkStream(known.Code)
	remedies, err := repairAndList(ctx, r, stream, known.UpdatedAt, func(link domain.Link) domain.Repair {
		return link.Recover(known)
	})
	if err != nil || (!known.Erasure.Exists() && len(known.Holds) == 0) {
		return remedies, err
	}
	ofRecord, err := r.mendRecord(ctx, known)
	return append(remedies, ofRecord...), err
}

// mendRecord puts back a link's holds and its erasure. Accounts, with their holds, have been repaired before.
func (r Recovery) mendRecord(ctx context.Context, known domain.Link) ([]domain.Remedy, error) {
	link, err := eventstore.LoadLink(ctx, r.service.store, known.Code)
	if err != nil {
		return nil, err
	}
	isAccountHeld, err := erasure.IsAccountHeld(ctx, r.service.store, link)
	if err != nil {
		return nil, err
	}
	decide := func(link domain.Link) domain.Repair { return link.RecoverRecord(known, isAccountHeld) }
	if slices.Contains(decide(link).Remedies, domain.RemedyErasedAgain) {
		// This has a worker finish the erasure.
		begun := domain.ErasureBegun{Code: link.Code, After: link.Revision}
		if err := r.service.appendToErasures(ctx, r.op, begun); err != nil {
			return nil, err
		}
	}
	return repairAndList(ctx, r, eventstore.LinkStream(known.Code), known.UpdatedAt, decide)
}

// useUpVisits takes again the visits of a link that is known to have used them all. Otherwise a higher limit would
// hand out the lost ones a second time.
func (r Recovery) useUpVisits(ctx context.Context, known domain.Link) error {
	if !known.Exhausted {
		return nil
	}
	_, err := r.service.appendVisits(ctx, r.op, known, known.MaxVisits)
	return err
}

// MendOutline repairs a link from the outline of a state that the log has lost.
func (r Recovery) MendOutline(ctx context.Context, known domain.LinkOutline) ([]domain.Remedy, error) {
	return repairStream(ctx, r, eventstore.LinkStream(known.Code), func(link domain.Link) domain.Repair {
		return link.RecoverOutline(known)
	})
}

// MendAccount repairs an account from a state that the log has lost.
func (r Recovery) MendAccount(ctx context.Context, known domain.Account) ([]domain.Remedy, error) {
	stream := eventstore.AccountStream(known.ID)
	return repairAndList(ctx, r, stream, known.UpdatedAt, func(account domain.Account) domain.Repair {
		return account.Recover(known)
	})
}

// MendTeam repairs a team from a state that the log has lost.
func (r Recovery) MendTeam(ctx context.Context, known domain.Team) ([]domain.Remedy, error) {
	stream := eventstore.TeamStream(known.ID)
	return repairAndList(ctx, r, stream, known.UpdatedAt, func(team domain.Team) domain.Repair {
		return team.Recover(known)
	})
}

// repairAndList repairs a stream from a state that dates from knownAt. An interrupted recovery may have applied
// remedies and never listed them, so the remedies are worked out from the stream as it was before any such recovery.
func repairAndList[S eventstore.State[S]](
	ctx context.Context, r Recovery, stream eventstore.Stream, knownAt time.Time, decide func(S) domain.Repair,
) ([]domain.Remedy, error) {
	// This is read first, so that it never holds this recovery's own events, whatever the clocks say.
	records, err := eventstore.ReadWhole(ctx, r.service.store, stream)
	if err != nil {
		return nil, err
	}
	var beforeRecovery S
	for _, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		if event.Actor == domain.JobRecover.Actor() && event.Time.After(knownAt) {
			break
		}
		beforeRecovery = beforeRecovery.Evolve(event.Fact())
	}
	if _, err := repairStream(ctx, r, stream, decide); err != nil {
		return nil, err
	}
	return decide(beforeRecovery).Remedies, nil
}

func repairStream[S eventstore.State[S]](
	ctx context.Context, r Recovery, stream eventstore.Stream, decide func(S) domain.Repair,
) ([]domain.Remedy, error) {
	var repair domain.Repair
	_, err := changeStream(ctx, r.service, r.op, stream, func(state S) ([]domain.Event, error) {
		repair = decide(state)
		return repair.Events, nil
	})
	return repair.Remedies, err
}

// SkipCodes reserves the IDs that may have been used since the log's last reservation, and gives their number.
func (r Recovery) SkipCodes(ctx context.Context, ledger domain.Ledger) (domain.ID, error) {
	return retryConflicts(ctx, func() (domain.ID, error) {
		block, last, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, r.service.store, eventstore.IDStream)
		if err != nil {
			return 0, err
		}
		since := last.Time
		if last.Revision == eventstore.NoStream {
			since = ledger.UpdatedAt
		}
		now := r.service.now(since)
		margin := block.Margin(now.Sub(since))
		_, err = commit(ctx, r.service.store, r.op, write{
			stream: eventstore.IDStream, after: last.Revision, at: now, events: []domain.Event{margin},
		})
		return margin.Count, err
	})
}

// NewEpoch names an epoch that no log has had.
func NewEpoch() domain.Epoch { return domain.Epoch(randomHex(8)) }

// BeginEpoch records the break, which voids every store's mark. It fails with eventstore.ErrConflict
// if another recovery has been quicker.
func (r Recovery) BeginEpoch(
	ctx context.Context, ledger domain.Ledger, epoch domain.Epoch, reason domain.Reason,
) error {
	revision, last := ledger.End()
	started := domain.LogStarted{Epoch: epoch, PermutationKey: ledger.PermutationKey, RecoveryReason: reason}
	_, err := commit(ctx, r.service.store, r.op, write{
		stream: eventstore.EpochStream, after: revision, at: r.service.now(last), events: []domain.Event{started},
	})
	return err
}
