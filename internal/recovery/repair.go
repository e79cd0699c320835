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

// A Repair is what was done for one link, account, team or short domain of which the log had lost something.
type Repair struct {
	Code        domain.Code            `json:"code,omitempty"`
	Account     domain.AccountID       `json:"account,omitempty"`
	Team        domain.TeamID          `json:"team,omitempty"`
	ShortDomain domain.ShortDomainName `json:"shortDomain,omitempty"`
	Remedies    []domain.Remedy        `json:"remedies"`
	// LostURL is the destination that the log lacks, if the link's differs. Once the read models
	// are rebuilt, no store has it.
	LostURL domain.Destination `json:"lostUrl,omitempty"`
	// LostTargets and LostFallbackURL are the other destinations that went with it.
	LostTargets     []domain.Target    `json:"lostTargets,omitempty"`
	LostFallbackURL domain.Destination `json:"lostFallbackUrl,omitempty"`
}

// RepairLog appends what the inspected read models know and the log has lost. It gives list the repairs: short
// domains first, then accounts, then teams, then links by code. It changes no read model, so it can be run again if it
// is interrupted.
func (in Inspection) RepairLog(
	ctx context.Context, stores Installation, log eventstore.Reader, writer commands.Recovery,
	list func([]Repair) error,
) error {
	models, err := openReadModels(ctx, stores, log, in)
	if err != nil {
		return err
	}
	lost, err := findLostStates(ctx, log, models)
	if err != nil {
		return err
	}
	repairs, err := lost.repair(ctx, writer)
	if err != nil {
		return err
	}
	return list(repairs)
}

func (l *lostStates) repair(ctx context.Context, writer commands.Recovery) ([]Repair, error) {
	// A link's short domain and owner come before the link, and an outline is newer than any whole state of the link.
	shortDomains, err := repairShortDomains(ctx, writer, l.shortDomains)
	if err != nil {
		return nil, err
	}
	accounts, err := repairAll(ctx, l.accounts, func(ctx context.Context, known domain.Account) (Repair, error) {
		remedies, err := writer.MendAccount(ctx, known)
		return Repair{Account: known.ID, Remedies: remedies}, err
	})
	if err != nil {
		return nil, err
	}
	teams, err := repairAll(ctx, l.teams, func(ctx context.Context, known domain.Team) (Repair, error) {
		remedies, err := writer.MendTeam(ctx, known)
		return Repair{Team: known.ID, Remedies: remedies}, err
	})
	if err != nil {
		return nil, err
	}
	links, err := repairAll(ctx, l.links, func(ctx context.Context, known domain.Link) (Repair, error) {
		remedies, err := writer.MendLink(ctx, known)
		repair := Repair{Code: known.Code, Remedies: remedies}
		if slices.Contains(remedies, domain.RemedyDestinationDiffers) {
			repair.LostURL = known.URL
			repair.LostTargets = known.Targets
			repair.LostFallbackURL = known.FallbackURL
		}
		return repair, err
	})
	if err != nil {
		return nil, err
	}
	outlines, err := repairAll(ctx, l.outlines, func(ctx context.Context, known domain.LinkOutline) (Repair, error) {
		remedies, err := writer.MendOutline(ctx, known)
		return Repair{Code: known.Code, Remedies: remedies}, err
	})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(accounts, teams, links, outlines)
	slices.SortStableFunc(all, func(a, b Repair) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Team, b.Team), cmp.Compare(a.Account, b.Account))
	})
	return append(shortDomains, all...), nil
}

// repairShortDomains repairs one at a time, since they share a stream. It leaves out those that needed no remedy.
func repairShortDomains(ctx context.Context, writer commands.Recovery, lost domain.ShortDomains) ([]Repair, error) {
	var all []Repair
	for _, known := range lost.List {
		remedies, err := writer.MendShortDomain(ctx, known, lost.UpdatedAt)
		if err != nil {
			return nil, err
		}
		if len(remedies) > 0 {
			all = append(all, Repair{ShortDomain: known.Name, Remedies: remedies})
		}
	}
	return all, nil
}

// repairAll repairs concurrently, so that the appends share commits. It leaves out whatever needed no remedy.
func repairAll[K comparable, S any](
	ctx context.Context, lost map[K]S, repairOne func(context.Context, S) (Repair, error),
) ([]Repair, error) {
	var mu sync.Mutex
	var all []Repair
	repairing, ctx := errgroup.WithContext(ctx)
	repairing.SetLimit(parallelism)
	for _, known := range lost {
		repairing.Go(func() error {
			repair, err := repairOne(ctx, known)
			if err != nil || len(repair.Remedies) == 0 {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			all = append(all, repair)
			return nil
		})
	}
	err := repairing.Wait()
	return all, err
}
