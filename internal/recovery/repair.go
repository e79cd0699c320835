package recovery

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// A Mended is one link or account of which the log had lost something.
type Mended struct {
	Code     domain.Code      `json:"code,omitempty"`
	Account  domain.AccountID `json:"account,omitempty"`
	Remedies []domain.Remedy  `json:"remedies"`
	// LostURL is the destination that the log lacks, if the link's differs. Once the read models
	// are rebuilt, no store has it.
	LostURL domain.Destination `json:"lostUrl,omitempty"`
}

// Mend appends what the read models know and the log has lost, and lists it: accounts first, then links by code.
// It changes no read model, so it can be run again if it is interrupted.
func Mend(ctx context.Context, log eventstore.Reader, writer commands.Recovery, models ReadModels) ([]Mended, error) {
	lost, err := findLosses(ctx, log, models)
	if err != nil {
		return nil, err
	}
	// A link's owner comes before the link, and an outline is newer than any whole state of the same link.
	accounts, err := mendAll(ctx, lost.accounts, func(ctx context.Context, known domain.Account) (Mended, error) {
		remedies, err := writer.MendAccount(ctx, known)
		return Mended{Account: known.ID, Remedies: remedies}, err
	})
	if err != nil {
		return nil, err
	}
	links, err := mendAll(ctx, lost.links, func(ctx context.Context, known domain.Link) (Mended, error) {
		remedies, err := writer.MendLink(ctx, known)
		mended := Mended{Code: known.Code, Remedies: remedies}
		if slices.Contains(remedies, domain.RemedyDestinationDiffers) {
			mended.LostURL = known.URL
		}
		return mended, err
	})
	if err != nil {
		return nil, err
	}
	outlines, err := mendAll(ctx, lost.outlines, func(ctx context.Context, known domain.LinkOutline) (Mended, error) {
		remedies, err := writer.MendOutline(ctx, known)
		return Mended{Code: known.Code, Remedies: remedies}, err
	})
	all := slices.Concat(accounts, links, outlines)
	slices.SortStableFunc(all, func(a, b Mended) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Account, b.Account))
	})
	return all, err
}

// mendAll mends side by side, so that the appends share commits. It leaves out whatever needed no remedy.
func mendAll[K comparable, S any](
	ctx context.Context, lost map[K]S, mend func(context.Context, S) (Mended, error),
) ([]Mended, error) {
	var mu sync.Mutex
	var all []Mended
	mending, ctx := errgroup.WithContext(ctx)
	mending.SetLimit(parallelism)
	for _, known := range lost {
		mending.Go(func() error {
			mended, err := mend(ctx, known)
			if err != nil || len(mended.Remedies) == 0 {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			all = append(all, mended)
			return nil
		})
	}
	err := mending.Wait()
	return all, err
}
