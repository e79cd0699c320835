package clicks

import (
	"context"
	"fmt"

	"linkledger/domain"
)

// SampleSize is how many of a store's links are looked up in a log, to tell whose its clicks are.
const SampleSize = 50

// CheckLog gives ErrOtherLog unless a store's clicks are those of a log. It changes nothing.
// A store with no record is judged by a sample of its links.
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
	sample, err := store.SampleLinks(ctx, SampleSize)
	if err != nil {
		return err
	}
	ours, err := SampleIsOf(ctx, sample, loadLink)
	if err == nil && !ours {
		return fmt.Errorf("%w: most of the %d links that were sampled are not in this one", ErrOtherLog, len(sample))
	}
	return err
}

// SampleIsOf reports whether clicked links are those of a log. One generated code proves it, since no two logs make
// the same. Aliases prove less, so then the log must have at least half. It need not have all, because a log that was
// restored from an older backup has lost links whose clicks remain.
func SampleIsOf(
	ctx context.Context, sample []ClickedLink, loadLink func(context.Context, domain.Code) (domain.Link, error),
) (bool, error) {
	strangers := 0
	for _, clicked := range sample {
		link, err := loadLink(ctx, clicked.Code)
		switch {
		case err != nil:
			return false, err
		case !link.Exists() || link.Owner != clicked.Owner || link.Revision < clicked.Revision:
			strangers++
		case !link.Custom:
			return true, nil
		}
	}
	return 2*strangers <= len(sample), nil
}
