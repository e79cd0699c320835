package queries

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// A LogFilter picks events. Its zero parts match all.
type LogFilter struct {
	// Actor is an account's ID or name, or a job's name.
	Actor string
	// Account is the ID or name of the account or team to which things were done.
	Account string
	// Type is one of EventTypes.
	Type domain.EventType
	// Link and RequestHost are as for ResolveShortURL.
	Link, RequestHost string
	// From is included and To is not.
	From, To time.Time
}

// ErrNeverIssued refuses a link that a person typed into a search, and that does not exist.
var ErrNeverIssued = domain.InvalidValue("link", "was never issued; capital and small letters differ")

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
	filter, err := s.parseLogFilter(ctx, caller, input)
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	searcher := audit.Searcher{Reader: s.audit, Tree: s.config.Prover.Tree}
	entries, next, err := searcher.Search(ctx, filter, after, paging.Limit, s.logVisibility(caller))
	return Page[audit.Entry]{Items: entries, Next: next.Cursor()}, err
}

// ExportLog gives a page of the whole log, in the form that can be verified.
func (s *Service) ExportLog(ctx context.Context, caller domain.Caller, paging Paging) (Page[audit.Disclosure], error) {
	after, err := permitLog(caller, paging)
	if err != nil {
		return Page[audit.Disclosure]{}, err
	}
	events, next, err := s.audit.Export(ctx, after, paging.Limit, s.logVisibility(caller))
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

// parseLogFilter names every part that is wrong. A part that names nothing is wrong too, since an empty answer would
// read as "nothing happened".
func (s *Service) parseLogFilter(ctx context.Context, caller domain.Caller, input LogFilter) (audit.Filter, error) {
	filter := audit.Filter{Type: input.Type, From: input.From, To: input.To}
	var linkErr, typeErr, actorErr, accountErr, periodErr error
	if input.Link != "" {
		filter.Link, linkErr = s.resolveIssuedLink(ctx, input.Link, input.RequestHost)
	}
	if input.Type != "" && !slices.Contains(EventTypes(), input.Type) {
		typeErr = domain.InvalidValue("type", "must be the name of an event, such as LinkBlocked")
	}
	if input.Actor != "" {
		filter.Actor, actorErr = s.resolveActor(ctx, strings.TrimSpace(input.Actor))
	}
	if input.Account != "" {
		filter.Account, accountErr = s.FindOwner(ctx, caller, "account", input.Account)
	}
	if !input.To.IsZero() && !input.From.Before(input.To) {
		periodErr = domain.InvalidValue("to", "must be after the start")
	}
	return filter, errors.Join(linkErr, typeErr, actorErr, accountErr, periodErr)
}

func (s *Service) resolveIssuedLink(ctx context.Context, text, requestHost string) (domain.Code, error) {
	code, err := s.ResolveShortURL(ctx, text, requestHost)
	if err != nil {
		return "", err
	}
	_, issued, err := eventstore.ReadFirst(ctx, s.config.Log, eventstore.LinkStream(code))
	if err == nil && !issued {
		err = ErrNeverIssued
	}
	return code, err
}
