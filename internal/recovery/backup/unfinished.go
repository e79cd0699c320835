package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
)

// errOtherData means that a restore was refused because of what the log holds.
var errOtherData = errors.New("the event store holds other data")

// unfinishedInSideTable gives the backup whose restore a table, which may be nil, records as unfinished.
// The event store records that itself, but format version 1 kept it in the side table.
func unfinishedInSideTable(ctx context.Context, table *sidetable.Table) (eventstore.BackupDigest, error) {
	if table == nil {
		return "", nil
	}
	digest, err := table.Get(ctx, sidetable.UnfinishedRestoreKey)
	return eventstore.BackupDigest(digest), err
}

// checkFinished is recovery.CheckRestoreFinished for an open side table, which may be nil.
func checkFinished(ctx context.Context, log eventstore.Store, table *sidetable.Table) error {
	inSideTable, tableErr := unfinishedInSideTable(ctx, table)
	return cmp.Or(recovery.CheckRestoreFinished(ctx, log, inSideTable), tableErr)
}

// mark names the backup, and the key that it is being restored under. A restore that went on under another key would
// leave a log that needs both, and says that it needs one.
func (f *File) mark(key domain.EncryptionKeyID) eventstore.BackupDigest {
	if key == "" {
		return eventstore.BackupDigest(f.SHA256)
	}
	return eventstore.BackupDigest(f.SHA256 + " under the encryption key " + string(key))
}

// checkTarget fails with errOtherData unless a log is empty, or holds an unfinished restore of this backup.
// In that case it reports that the restore resumes. It changes nothing.
func (f *File) checkTarget(
	ctx context.Context, log eventstore.Store, key domain.EncryptionKeyID, inSideTable eventstore.BackupDigest,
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
		return false, fmt.Errorf("%w, and nothing was changed; restore into an empty one", errOtherData)
	case digest != f.mark(key) && strings.HasPrefix(string(digest), f.SHA256):
		return false, fmt.Errorf("%w: part of this backup (%s); finish restoring it with the --encryption-key-file "+
			"that it began with, if any, or use an empty store", errOtherData, digest)
	case digest != f.mark(key):
		return false, fmt.Errorf("%w: part of another backup, whose SHA-256 is %s; "+
			"finish restoring that, or use an empty store", errOtherData, digest)
	}
	return true, nil
}

// markUnfinished marks the log as being restored, so that no process serves it or starts a log in it.
func (f *File) markUnfinished(ctx context.Context, into Target) (resumed bool, err error) {
	inSideTable, err := unfinishedInSideTable(ctx, into.Side)
	if err != nil {
		return false, err
	}
	resumed, err = f.checkTarget(ctx, into.Log, into.Keys.Sealing, inSideTable)
	if err != nil {
		return false, err
	}
	return resumed, into.Log.MarkRestore(ctx, f.mark(into.Keys.Sealing))
}

// markFinished lets processes serve the log.
func markFinished(ctx context.Context, into Target) error {
	if into.Side != nil {
		if err := into.Side.Delete(ctx, sidetable.UnfinishedRestoreKey); err != nil {
			return err
		}
	}
	return into.Log.MarkRestore(ctx, "")
}
