package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// What a survey means for a restore or a recovery.

// inUse lists the stores that another copy of a backup's log may depend on. Those are the read models that have
// followed it, and whatever has its label: a new label would stop that copy's processes, as a rewind does.
// The target is the epoch of the log that is being filled, with which an earlier try may have labelled the stores.
func (s Survey) inUse(target domain.Epoch) []Store {
	if slices.Contains(s.Ledger.Epochs, target) {
		target = "" // That try stopped before it began an epoch of its own.
	}
	var stores []Store
	for _, finding := range s.Findings {
		readModel := slices.Contains([]Kind{Dashboard, AuditTree, Resolution, ClickStore}, finding.Store.Kind)
		labelled := finding.Contents.Label.Epoch
		if readModel && finding.HasFollowed() || labelled != "" && labelled != target {
			stores = append(stores, finding.Store)
		}
	}
	return stores
}

// HasFollowed reports whether the store has seen any event.
func (f Finding) HasFollowed() bool {
	return slices.ContainsFunc(f.Contents.Marks, func(mark eventstore.Mark) bool { return mark.Bookmark.Stream != "" })
}

// EpochToRecoverFrom gives the epoch in which a store may know more than the log. It gives "" for a store that is
// empty, out of reach, or void because an earlier restore or recovery has left it behind.
func (s Survey) EpochToRecoverFrom(kind Kind) domain.Epoch {
	finding := s.Find(kind)
	epochs := []domain.Epoch{s.Ledger.Epoch}
	if errors.Is(finding.Err, ErrRewound) {
		epochs = []domain.Epoch{finding.Contents.Label.Epoch, s.Ledger.Epoch}
	}
	for _, epoch := range epochs {
		if slices.ContainsFunc(finding.Contents.Marks, func(mark eventstore.Mark) bool { return mark.Epoch == epoch }) {
			return epoch
		}
	}
	return ""
}

// CheckRecoverable refuses a recovery that has no cause, or that would void a store without learning from it.
func (s Survey) CheckRecoverable(force bool) error {
	if err := s.Problem(ErrUnreachable); err != nil {
		return fmt.Errorf("%w; it may know what the log has lost, so bring it back, or leave its flag out", err)
	}
	switch {
	case force:
		return nil
	case s.Problem(ErrRewound) == nil:
		return errors.New("no store has seen an event that the log lacks, so nothing was changed. " +
			"If you know that the log went back in time, as when a whole machine was put back, add --force")
	case !s.Find(Dashboard).HasFollowed():
		return fmt.Errorf("%s is empty, so nothing was changed. It knows most about what was lost: pass the same "+
			"--postgres or --data-dir as to serve. If it really is lost too, add --force", s.Find(Dashboard).Store)
	}
	return nil
}

// CheckRestorable refuses a restore that would take over stores that are in use, unless that is what is wanted.
// The target is the log that the restore fills.
func (s Survey) CheckRestorable(ctx context.Context, target Log, takeOver bool) error {
	if err := s.Problem(ErrOtherLog); err != nil {
		return err
	}
	if err := s.Problem(ErrUnreachable); err != nil && takeOver {
		return fmt.Errorf("%w; it may know what the backup lacks, so bring it back, or leave its flag out", err)
	}
	filled, err := target.ledger(ctx)
	if err != nil {
		return err
	}
	if inUse := s.inUse(filled.Epoch); len(inUse) > 0 && !takeOver {
		return fmt.Errorf("%s is in use by the log that this backup came from, so nothing was changed. "+
			"For a drill or a copy, restore with empty stores and a new --data-dir. If that log is lost or stopped "+
			"for good, add --take-over, which also recovers what the read models know and the backup lacks", inUse[0])
	}
	return nil
}
