package clicks

import (
	"context"
	"fmt"

	"linkledger/domain"
)

const sampleSize = 50

// CheckLog gives ErrOtherLog unless a store's clicks are those of a log. It changes nothing.
//
// A store with no record is judged by a sample of its links, of which the log must have at least half. It need not
// have all, because a log that was restored from an older backup has lost links whose clicks remain.
func CheckLog(
	ctx context.Context, store IdentifiedStore, log domain.LogID,
	loadLink func(context.Context, domain.Code) (domain.Link, error),
) error {
	served, err := store.ServedLog(ctx)
	switch {
	case err != nil || served == log:
		return err
	case served != "":
		return fmt.Errorf("%w, %s", ErrOtherLog, served)
	}
	sample, err := store.SampleLinks(ctx, sampleSize)
	if err != nil {
		return err
	}
	strangers := 0
	for _, clicked := range sample {
		link, err := loadLink(ctx, clicked.Code)
		if err != nil {
			return err
		}
		if !link.Exists() || link.Owner != clicked.Owner || link.Revision < clicked.Revision {
			strangers++
		}
	}
	if 2*strangers > len(sample) {
		return fmt.Errorf("%w: %d of %d links that were sampled are not in this one", ErrOtherLog, strangers, len(sample))
	}
	return nil
}
