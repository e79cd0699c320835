package audit

import (
	"context"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Restart is a log's own record that it was restored or recovered, and so may have lost events that were signed.
type Restart struct {
	At time.Time `json:"at"`
	// RestoredFrom is when the backup was taken. A recovery has a reason instead.
	RestoredFrom   time.Time     `json:"restoredFrom,omitzero"`
	RecoveryReason domain.Reason `json:"recoveryReason,omitempty"`
}

func restartOf(event eventstore.Event) (Restart, bool) {
	started, ok := event.Body.(domain.LogStarted)
	if !ok || event.Stream != eventstore.EpochStream || event.Revision == 0 {
		return Restart{}, false
	}
	restart := Restart{At: event.Time, RestoredFrom: started.RestoredFrom, RecoveryReason: started.RecoveryReason}
	return restart, !restart.RestoredFrom.IsZero() || restart.RecoveryReason != ""
}

func (r Restart) String() string {
	if r.RecoveryReason != "" {
		return fmt.Sprintf("%s, with the reason %q", r.summary(), r.RecoveryReason)
	}
	return r.summary()
}

func (r Restart) summary() string {
	at := r.At.UTC().Format(time.RFC3339)
	if r.RestoredFrom.IsZero() {
		return "a recovery at " + at
	}
	return "a restore at " + at + ", of a backup taken at " + r.RestoredFrom.UTC().Format(time.RFC3339)
}

// A Bearing is what a restart has to do with a checkpoint that the log does not extend.
type Bearing int

// The bearings. Only the first two leave it possible that the restart is the cause.
const (
	// MayExplain means that the restart can have lost events which the checkpoint signed.
	MayExplain Bearing = iota + 1
	// SameSecond means that their times do not show which came first.
	SameSecond
	// BeforeCheckpoint means that the checkpoint was signed after the restart, and so covers its record.
	BeforeCheckpoint
	// KeptCheckpoint means that the restart kept every event which the checkpoint signed.
	KeptCheckpoint
)

// BearingOn judges by times alone. A checkpoint's time is cut to the second.
func (r Restart) BearingOn(checkpoint Checkpoint) Bearing {
	signedBy := checkpoint.Time.Add(time.Second)
	switch {
	case r.At.Before(checkpoint.Time):
		return BeforeCheckpoint
	case !r.RestoredFrom.Before(signedBy):
		return KeptCheckpoint
	case r.At.Before(signedBy):
		return SameSecond
	}
	return MayExplain
}

// UnacknowledgedRestarts gives those that the log has recorded since an admin last acknowledged a break.
func (r *Reader) UnacknowledgedRestarts(ctx context.Context) ([]Restart, error) {
	acknowledged, found, err := r.log.ReadLast(ctx, eventstore.AuditStream)
	if err != nil {
		return nil, err
	}
	records, err := r.log.ReadStream(ctx, eventstore.EpochStream)
	if err != nil {
		return nil, err
	}
	var restarts []Restart
	for _, record := range records {
		if found && record.Position.Before(acknowledged.Position) {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		if restart, ok := restartOf(event); ok {
			restarts = append(restarts, restart)
		}
	}
	return restarts, nil
}
