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
	viewer
	// links has the answer for each link that has been met.
	links map[domain.Code]audit.Visibility
}

func (s *Service) logVisibility(caller domain.Caller) audit.VisibilityOf {
	return logViewer{viewer: s.viewer(caller), links: map[domain.Code]audit.Visibility{}}.visibilityOf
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
	if sweep, isSweep := event.Stream.Sweep(); isSweep {
		return v.seesSweepNote(ctx, sweep), nil
	}
	if account, isAccount := event.Stream.Account(); isAccount {
		return v.caller.SeesHoldsOn(account), nil
	}
	code, named := audit.LinkOf(event)
	if !named {
		return v.caller.SeesAllNotes(), nil // It may be about any link.
	}
	if _, known := v.links[code]; !known {
		link, err := eventstore.LoadLink(ctx, v.config.Log, code)
		_, isDamaged := errors.AsType[*eventstore.RecordError](err)
		switch {
		case isDamaged:
			// An export must go on, since it is how the damage is shown. Whose link this is cannot be known.
			v.links[code] = audit.Visibility{Notes: v.caller.SeesAllNotes()}
		case err != nil:
			return false, err
		default:
			v.links[code] = v.linkVisibility(ctx, link)
		}
	}
	return v.links[code].Of(event).Notes, nil
}
