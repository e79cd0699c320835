package queries

import (
	"context"
	"errors"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
)

// A logViewer says what an auditor may see of each event in one page of the log.
// The rule is that of a link's own page: no note or report on a link of their own.
type logViewer struct {
	caller domain.Caller
	log    eventstore.StreamReader
	// seesNotes has the answer for each link that has been met.
	seesNotes map[domain.Code]bool
}

func (s *Service) logVisibility(caller domain.Caller) audit.VisibilityOf {
	viewer := logViewer{caller: caller, log: s.config.Log, seesNotes: map[domain.Code]bool{}}
	return viewer.visibilityOf
}

func (v logViewer) visibilityOf(
	ctx context.Context, event eventstore.Event, private eventstore.PrivateValues,
) (audit.Visibility, error) {
	visible := audit.Visibility{Destinations: true, Notes: true, Statements: true, NamesWithheld: true}
	_, hasNote := private[eventstore.PrivateNote]
	_, hasStatement := private[eventstore.PrivateStatement]
	if v.caller.Has(domain.RoleAdmin) || (!hasNote && !hasStatement) {
		return visible, nil
	}
	seesNotes, err := v.seesNotesOf(ctx, event)
	// The statements in a link's stream are its owner's own appeals.
	_, inLinkStream := event.Stream.Link()
	visible.Notes = seesNotes
	visible.Statements = seesNotes || inLinkStream
	return visible, err
}

func (v logViewer) seesNotesOf(ctx context.Context, event eventstore.Event) (bool, error) {
	if sweep, isSweep := event.Body.(domain.SweepStarted); isSweep && sweep.Account != "" {
		return sweep.Account != v.caller.Account, nil
	}
	code, named := audit.LinkOf(event)
	if !named {
		// It may be about any link, as the sweep of a domain is.
		return v.caller.SeesAllNotes(), nil
	}
	if sees, known := v.seesNotes[code]; known {
		return sees, nil
	}
	link, err := eventstore.LoadLink(ctx, v.log, code)
	if _, isDamaged := errors.AsType[*eventstore.RecordError](err); isDamaged {
		// An export must go on, since it is how the damage is shown. Whose link this is cannot be known.
		v.seesNotes[code] = v.caller.SeesAllNotes()
		return v.seesNotes[code], nil
	}
	v.seesNotes[code] = err == nil && v.caller.SeesNotes(link)
	return v.seesNotes[code], err
}
