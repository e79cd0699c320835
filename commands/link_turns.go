package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// pauseInQueue is left between an account's changes to one link when they come faster than they can be made.
// A takedown in another process that has just lost to one of them gets its append in during this pause.
const pauseInQueue = 3 * time.Millisecond

// linkTurns orders the changes that one process makes to a link, so that an owner's flood cannot keep winning the race
// to append. It only saves conflicts: the expected revision is what keeps changes correct.
type linkTurns struct {
	// urgent is held during a reviewer's or a job's change.
	urgent eventstore.Locks[domain.Code]
	owners eventstore.Locks[ownerAndLink]
}

// ownerAndLink names the account too, since a turn comes before authorisation, and a stranger must hold up no owner.
type ownerAndLink struct {
	account domain.AccountID
	code    domain.Code
}

// takeUrgent never waits for an owner. No owner's change begins until it ends, so it loses to one of them at most.
func (t *linkTurns) takeUrgent(ctx context.Context, code domain.Code) (end func(), err error) {
	end, _, err = t.urgent.Lock(ctx, code)
	return end, err
}

// takeAsOwner waits for the account's earlier changes to the link, and then for any urgent ones.
func (t *linkTurns) takeAsOwner(
	ctx context.Context, account domain.AccountID, code domain.Code,
) (end func(), err error) {
	end, queued, err := t.owners.Lock(ctx, ownerAndLink{account: account, code: code})
	if err != nil {
		return nil, err
	}
	if queued {
		time.Sleep(pauseInQueue)
	}
	endUrgent, err := t.takeUrgent(ctx, code)
	if err != nil {
		end()
		return nil, err
	}
	endUrgent()
	return end, nil
}
