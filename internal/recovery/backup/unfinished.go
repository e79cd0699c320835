package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
)

// ErrOtherData means that a restore was refused because of what the log holds.
var ErrOtherData = errors.New("the event store holds other data")

// markInSideTable gives the backup of an unfinished restore that a table, which may be nil, is marked with.
// The event store holds that mark itself, but format version 1 kept it there.
func markInSideTable(ctx context.Context, table *sidetable.Table) (eventstore.BackupDigest, error) {
	if table == nil {
		return "", nil
	}
	digest, err := table.Get(ctx, sidetable.UnfinishedRestoreKey)
	return eventstore.BackupDigest(digest), err
}

// checkFinished fails from the start of a restore until its end.
func checkFinished(ctx context.Context, log eventstore.Store, table *sidetable.Table) error {
	inLog, logErr := log.UnfinishedRestore(ctx)
	inTable, tableErr := markInSideTable(ctx, table)
	if inLog != "" || inTable != "" {
		return recovery.ErrUnfinishedRestore
	}
	return errors.Join(logErr, tableErr)
}

// CheckTarget fails with ErrOtherData unless a log is empty, or is part of an unfinished restore of this backup,
// which it reports. It changes nothing.
func (f *File) CheckTarget(
	ctx context.Context, log eventstore.Store, inSideTable eventstore.BackupDigest,
) (resumed bool, err error) {
	digest, err := log.UnfinishedRestore(ctx)
	if err != nil {
		return false, err
	}
	digest = cmp.Or(digest, inSideTable)
	head, err := log.Head(ctx)
	switch {
	case err != nil || head == eventstore.Position{}:
		return false, err
	case digest == "":
		return false, fmt.Errorf("%w, and nothing was changed; restore into an empty one", ErrOtherData)
	case digest != eventstore.BackupDigest(f.SHA256):
		return false, fmt.Errorf("%w: part of another backup, whose SHA-256 is %s; "+
			"finish restoring that, or use an empty store", ErrOtherData, digest)
	}
	return true, nil
}

// claim marks the log as being restored, so that no process serves it or starts a log in it.
func (f *File) claim(ctx context.Context, into Target) (resumed bool, err error) {
	inSideTable, err := markInSideTable(ctx, into.Side)
	if err != nil {
		return false, err
	}
	resumed, err = f.CheckTarget(ctx, into.Log, inSideTable)
	if err != nil {
		return false, err
	}
	return resumed, into.Log.MarkRestore(ctx, eventstore.BackupDigest(f.SHA256))
}

// release ends the claim.
func release(ctx context.Context, into Target) error {
	if into.Side != nil {
		if err := into.Side.Delete(ctx, sidetable.UnfinishedRestoreKey); err != nil {
			return err
		}
	}
	return into.Log.MarkRestore(ctx, "")
}
