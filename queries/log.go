package queries

import (
	"context"
	"errors"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// A LogFilter picks events. Its zero parts match all.
type LogFilter struct {
	// Actor is an account's ID or a job's name.
	Actor string
	// Type is one of EventTypes.
	Type domain.EventType
	// Link and RequestHost are as for ResolveShortURL.
	Link, RequestHost string
	// From is included and To is not.
	From, To time.Time
}

// EventTypes gives the types by which the log can be searched.
func EventTypes() []domain.EventType { return eventstore.EventTypes() }

// SearchLog gives the events that a filter picks, in commit order. A page can be short and still have a next one.
func (s *Service) SearchLog(
	ctx context.Context, caller domain.Caller, input LogFilter, paging Paging,
) (Page[audit.Entry], error) {
	after, err := permitLog(caller, paging)
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	filter, err := s.parseLogFilter(input)
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	searcher := audit.Searcher{Reader: s.audit, Tree: s.config.Prover.Tree}
	entries, next, err := searcher.Search(ctx, filter, after, paging.Limit, logVisibility(caller))
	return Page[audit.Entry]{Items: entries, Next: next.Cursor()}, err
}

// ExportLog gives a page of the whole log, in the form that can be verified.
func (s *Service) ExportLog(ctx context.Context, caller domain.Caller, paging Paging) (Page[audit.Disclosure], error) {
	after, err := permitLog(caller, paging)
	if err != nil {
		return Page[audit.Disclosure]{}, err
	}
	events, next, err := s.audit.Export(ctx, after, paging.Limit, logVisibility(caller))
	return Page[audit.Disclosure]{Items: events, Next: next.Cursor()}, err
}

// permitLog checks that the caller may read the whole log, and gives the position after which the page begins.
func permitLog(caller domain.Caller, paging Paging) (eventstore.Position, error) {
	after, valid := eventstore.ParseCursor(paging.Cursor)
	if !valid {
		return after, dashboard.ErrBadCursor
	}
	return after, caller.MayAudit()
}

func logVisibility(caller domain.Caller) audit.Visibility {
	return audit.Visibility{Destinations: true, Notes: caller.SeesAllNotes(), Statements: caller.SeesAllNotes()}
}

// parseLogFilter names every part that is wrong.
func (s *Service) parseLogFilter(input LogFilter) (audit.Filter, error) {
	filter := audit.Filter{Actor: input.Actor, Type: input.Type, From: input.From, To: input.To}
	var err error
	if input.Link != "" {
		filter.Link, err = s.ResolveShortURL(input.Link, input.RequestHost)
	}
	if input.Type != "" && !slices.Contains(EventTypes(), input.Type) {
		err = errors.Join(err, domain.InvalidValue("type", "must be the name of an event, such as LinkBlocked"))
	}
	if !input.To.IsZero() && !input.From.Before(input.To) {
		err = errors.Join(err, domain.InvalidValue("to", "must be after the start"))
	}
	return filter, err
}
