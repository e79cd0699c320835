package backup

import (
	"context"
	"errors"
	"fmt"

	"linkledger/internal/side"
)

// markerKey holds the digest of the backup that is being restored.
const markerKey = "restore/unfinished"

var (
	// ErrUnfinished means that the stores hold only part of a backup.
	ErrUnfinished = errors.New("a restore into these stores has not finished; run `linkledger restore` again with the same file")
	// ErrOtherData means that a restore was refused because of what the log holds.
	ErrOtherData = errors.New("the event store holds other data")
)

// CheckFinished fails with ErrUnfinished from the start of a restore until its end. The table may be nil.
func CheckFinished(ctx context.Context, table *side.Table) error {
	digest, err := marker(ctx, table)
	if digest != "" {
		return ErrUnfinished
	}
	return err
}

func marker(ctx context.Context, table *side.Table) (string, error) {
	if table == nil {
		return "", nil
	}
	return table.Get(ctx, markerKey)
}

// claim marks an empty log as being restored, or finds that a log with events is marked for this backup.
func (f *File) claim(ctx context.Context, into Target) (resumed bool, err error) {
	digest, err := marker(ctx, into.Side)
	if err != nil {
		return false, err
	}
	_, resumed, err = (&pager{log: into.Log}).next(ctx)
	switch {
	case err != nil:
		return false, err
	case !resumed && into.Side != nil:
		return false, into.Side.Put(ctx, markerKey, f.SHA256)
	case resumed && digest == "":
		return false, fmt.Errorf("%w, and nothing was changed; restore into an empty one", ErrOtherData)
	case resumed && digest != f.SHA256:
		return false, fmt.Errorf("%w: part of another backup, whose SHA-256 is %s; finish restoring that, or use an empty store", ErrOtherData, digest)
	}
	return resumed, nil
}
