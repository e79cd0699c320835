package audit

import (
	"context"
	"errors"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A RestartList is every restore and recovery that a log records, oldest first.
type RestartList struct {
	Restarts []RecordedRestart `json:"restarts"`
}

// A RecordedRestart is a Restart with its place in the log. Without Event and Proof, it is only the server's word.
type RecordedRestart struct {
	Restart
	Index int64            `json:"index"`
	Event *Disclosure      `json:"event,omitempty"`
	Proof tlog.RecordProof `json:"proof,omitempty"`
}

// Restarts gives the log's restarts, and proves those that are among its first size events. Size may be 0.
//
// A recovery's event holds the operator's reason, and cannot be proved without it. So a recovery is proved only
// withReasons.
func (p Prover) Restarts(ctx context.Context, size int64, withReasons bool) (RestartList, error) {
	if size < 0 {
		return RestartList{}, domain.InvalidValue("size", "must not be negative")
	}
	if err := p.Tree.checkReached(ctx, "size", size); err != nil {
		return RestartList{}, err
	}
	records, err := p.Reader.log.ReadStream(ctx, eventstore.EpochStream)
	if err != nil {
		return RestartList{}, err
	}
	list := RestartList{Restarts: []RecordedRestart{}}
	stored := newChunks(ctx, p.Tree.db, p.Tree.generation)
	for _, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return RestartList{}, err
		}
		restart, isRestart := restartOf(event)
		if !isRestart {
			continue
		}
		provenIn := size
		if restart.RecoveryReason != "" && !withReasons {
			restart.RecoveryReason = ""
			provenIn = 0
		}
		recorded, err := proveRestart(restart, record, provenIn, stored)
		if err != nil {
			return RestartList{}, err
		}
		list.Restarts = append(list.Restarts, recorded)
	}
	return list, nil
}

// proveRestart finds a restart's index, and adds its event and a proof if that is less than size.
func proveRestart(restart Restart, record eventstore.Record, size int64, stored chunks) (RecordedRestart, error) {
	index, err := stored.indexOf(record.Position)
	if err != nil {
		return RecordedRestart{}, err
	}
	if index < 0 {
		return RecordedRestart{}, unavailable(errors.New("it has not reached the log's last restore or recovery"))
	}
	if index >= size {
		return RecordedRestart{Restart: restart, Index: index}, nil
	}
	event, err := disclose(stored.ctx, record, Always(Visibility{}))
	if err != nil {
		return RecordedRestart{}, err
	}
	proof, err := tlog.ProveRecord(size, index, stored)
	return RecordedRestart{Restart: restart, Index: index, Event: &event, Proof: proof}, err
}

// ProvenIn reports whether a tree has, at the index, an event that records just this restart.
func (r RecordedRestart) ProvenIn(tree tlog.Tree) bool {
	if r.Event == nil {
		return false
	}
	proven := ProvenEvent{Event: *r.Event, Index: r.Index, Proof: r.Proof}
	event, err := r.Event.event()
	if err != nil || proven.check(tree) != nil {
		return false
	}
	logged, isRestart := restartOf(event.Event)
	return isRestart && logged.At.Equal(r.At) && logged.RestoredFrom.Equal(r.RestoredFrom) &&
		logged.RecoveryReason == r.RecoveryReason
}
