package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// What an inspection means for serving, a rebuild, a restore or a recovery.

// CheckServable fails if a process must not serve. It only warns of a server that is out of reach, because the Monitor
// checks that before its first use.
func (in Inspection) CheckServable(ctx context.Context, logger *slog.Logger) error {
	if err := in.Problem(ErrOtherLog, ErrRewound); err != nil {
		return err
	}
	if err := in.checkSupported(); err != nil {
		return err
	}
	for _, finding := range in.Findings {
		if finding.Err == nil {
			continue
		}
		if !finding.Store.Shared {
			// A file that cannot be read will not come right by itself, and nothing checks it later.
			return finding.Err
		}
		logger.WarnContext(ctx, "starting without a store, which is checked before its first use", "error", finding.Err)
	}
	return nil
}

// CheckRebuildable refuses to rebuild a store that failed its check. After a rewind it refuses any rebuild, because
// the read models are then the last copy of what the log has lost.
func (in Inspection) CheckRebuildable(kind Kind) error {
	return cmp.Or(in.Problem(ErrRewound), in.Find(kind).Err)
}

// inUse lists the stores that another copy of a backup's log may depend on. Those are the read models that have
// followed it, and whatever has its label: a new label would stop that copy's processes, as a rewind does.
// The target is the epoch of the log that is being filled, with which an earlier try may have labelled the stores.
func (in Inspection) inUse(target domain.Epoch) []Store {
	if slices.Contains(in.Ledger.Epochs, target) {
		target = "" // That try stopped before it began an epoch of its own.
	}
	var stores []Store
	for _, finding := range in.Findings {
		readModel := slices.Contains([]Kind{Dashboard, AuditTree, Resolution, ClickStore}, finding.Store.Kind)
		epoch := finding.Contents.Label.Epoch
		labelledByOther := epoch != "" && epoch != target
		if labelledByOther || (readModel && finding.hasFollowed()) {
			stores = append(stores, finding.Store)
		}
	}
	return stores
}

// hasFollowed reports whether the store has seen any event.
func (f Finding) hasFollowed() bool {
	return slices.ContainsFunc(f.Contents.Marks, func(mark eventstore.Mark) bool { return mark.Bookmark.Stream != "" })
}

// epochToRecoverFrom gives the epoch in which a store may know more than the log. It gives "" for a store that is
// empty, out of reach, or void because an earlier restore or recovery has left it behind.
func (in Inspection) epochToRecoverFrom(kind Kind) domain.Epoch {
	finding := in.Find(kind)
	epochs := []domain.Epoch{in.Ledger.Epoch}
	if errors.Is(finding.Err, ErrRewound) {
		epochs = []domain.Epoch{finding.Contents.Label.Epoch, in.Ledger.Epoch}
	}
	for _, epoch := range epochs {
		if slices.ContainsFunc(finding.Contents.Marks, func(mark eventstore.Mark) bool { return mark.Epoch == epoch }) {
			return epoch
		}
	}
	return ""
}

// checkRecoverable refuses a recovery that has no cause, or that would void a store without learning from it.
func (in Inspection) checkRecoverable(force bool) error {
	if err := in.Problem(ErrUnreachable); err != nil {
		return fmt.Errorf("%w; it may know what the log has lost, so bring it back, or leave its flag out", err)
	}
	switch {
	case force:
		return nil
	case in.Problem(ErrRewound) == nil:
		return errors.New("no store has seen an event that the log lacks, so nothing was changed. " +
			"If you know that the log went back in time, as when a whole machine was put back, add --force")
	case !in.Find(Dashboard).hasFollowed():
		return fmt.Errorf("%s is empty, so nothing was changed. It knows most about what was lost: pass the same "+
			"--postgres or --data-dir as to serve. If it really is lost too, add --force", in.Find(Dashboard).Store)
	}
	return nil
}

// CheckRestorable refuses a restore that would take over stores that are in use, unless that is what is wanted.
// The target is the log that the restore fills.
func (in Inspection) CheckRestorable(ctx context.Context, target Log, takeOver bool) error {
	if err := in.Problem(ErrOtherLog); err != nil {
		return err
	}
	if err := in.Problem(ErrUnreachable); err != nil && takeOver {
		return fmt.Errorf("%w; it may know what the backup lacks, so bring it back, or leave its flag out", err)
	}
	filled, err := target.ledger(ctx)
	if err != nil {
		return err
	}
	if inUse := in.inUse(filled.Epoch); len(inUse) > 0 && !takeOver {
		return fmt.Errorf("%s is in use by the log that this backup came from, so nothing was changed. "+
			"For a drill or a copy, restore with empty stores and a new --data-dir. If that log is lost or stopped "+
			"for good, add --take-over, which also recovers what the read models know and the backup lacks", inUse[0])
	}
	return nil
}
