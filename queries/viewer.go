package queries

import (
	"context"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// A viewer says which private values a caller may see. It lasts for one read.
type viewer struct {
	config *Config
	caller domain.Caller
	// sweeps says, for each sweep that has been met, whether its note may be seen.
	sweeps map[domain.SweepID]bool
}

func (s *Service) viewer(caller domain.Caller) viewer {
	return viewer{config: &s.config, caller: caller, sweeps: map[domain.SweepID]bool{}}
}

// linkVisibility judges by the link as it is now, so that a purge also hides where the link led before.
func (v viewer) linkVisibility(ctx context.Context, current domain.Link) audit.Visibility {
	visible := audit.Visibility{
		Destinations:    v.caller.SeesDestinations(current),
		Notes:           v.caller.SeesNotes(current),
		Statements:      true, // The statements in a link's stream are its owner's own appeals.
		ExternalIDsFrom: v.caller.SeesExternalIDsFrom(current),
		// An auditor takes a history to be whole, unless told otherwise.
		NamesWithheld: v.caller.Has(domain.RoleAuditor),
	}
	for _, sweep := range current.Sweeps() {
		if visible.Notes && !v.seesSweepNote(ctx, sweep) {
			visible.HiddenNotes = append(visible.HiddenNotes, sweep.BlockID())
		}
	}
	return visible
}

// seesSweepNote reports whether a sweep is about none of the caller's own links. Each of its blocks has a copy of its
// note, so other people's links must not show that either. If the stores cannot tell, the note is withheld.
func (v viewer) seesSweepNote(ctx context.Context, id domain.SweepID) bool {
	if v.caller.Has(domain.RoleAdmin) {
		return true
	}
	if _, known := v.sweeps[id]; !known {
		isOwn, err := v.mayCoverOwnLink(ctx, id)
		v.sweeps[id] = err == nil && !isOwn
	}
	return v.sweeps[id]
}

func (v viewer) mayCoverOwnLink(ctx context.Context, id domain.SweepID) (bool, error) {
	first, exists, err := eventstore.ReadFirst(ctx, v.config.Log, eventstore.SweepStream(id))
	if err != nil || !exists {
		return false, err
	}
	event, err := eventstore.Decode(first)
	if err != nil {
		return false, err
	}
	sweep, _ := event.Body.(domain.SweepStarted)
	if sweep.Account == v.caller.Account.Owner() {
		return true, nil
	}
	own := dashboard.Filter{
		OwnLinksOf:  v.caller.Account,
		EverOwnedBy: sweep.Account,
		EverLedTo:   dashboard.DestinationFilter{Domain: sweep.Domain},
	}
	found, err := v.config.Dashboard.Links(ctx, own, "", 1, time.Now())
	return len(found.Items) > 0 || found.Stale, err
}

// withhold blanks the private values of a link that are not visible.
func withhold(link domain.Link, visible audit.Visibility) domain.Link {
	if !visible.Destinations {
		link = link.WithoutDestinations().WithoutLabels()
	}
	if link.Revision < visible.ExternalIDsFrom {
		link.ExternalID = ""
	}
	link.Password = ""
	link.Holds = slices.Clone(link.Holds)
	for i := range link.Holds {
		if !visible.Notes {
			link.Holds[i].Note = ""
		}
	}
	link.Blocks = slices.Clone(link.Blocks)
	for i, block := range link.Blocks {
		if !visible.ShowsNoteOf(block.ID) {
			link.Blocks[i].Note = ""
		}
	}
	return link
}
