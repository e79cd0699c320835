package commands

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// codeAttempts bounds how many taken codes one create skips.
const codeAttempts = 16

// ErrNoFreeCode means that every generated code tried was taken. Another try draws new ones.
var ErrNoFreeCode = errors.New("no free code was found")

// Created is the answer to a create.
type Created struct {
	Link   domain.Link
	Reused bool
}

// Create issues a link for the caller, or for a team of theirs.
func (s *Service) Create(ctx context.Context, caller domain.Caller, input wire.CreateLink) (Created, error) {
	if err := caller.MayCreate(); err != nil {
		return Created{}, err
	}
	ctx = withoutRequest(ctx)
	input.ExpiresAt = domain.Instant(input.ExpiresAt)
	op := newOperation(caller.Actor())
	if input.IdempotencyKey != "" {
		return s.createOnce(ctx, op, caller, input)
	}
	wanted, err := s.parseNewLink(ctx, caller, input)
	if err != nil {
		return Created{}, err
	}
	admit := sync.OnceValue(func() error { return s.admit(ctx, caller, wanted) })
	for range codeAttempts {
		place, err := s.place(ctx, op, wanted, input.ReuseExisting, admit)
		if err != nil || place.existing.Exists() {
			return Created{Link: place.existing, Reused: true}, err
		}
		link, err := s.issue(ctx, op, wanted, place.code, uuid.Nil)
		if !errors.Is(err, eventstore.ErrConflict) {
			return Created{Link: link}, err
		}
	}
	return Created{}, ErrNoFreeCode
}

func (s *Service) parseNewLink(
	ctx context.Context, caller domain.Caller, input wire.CreateLink,
) (domain.NewLink, error) {
	owner, err := s.ownerOfNew(ctx, caller, input.Owner)
	if err != nil {
		return domain.NewLink{}, err
	}
	var faults fieldErrors
	wanted := domain.NewLink{
		Owner:     owner,
		By:        caller.Account,
		URL:       parse(&faults, s.config.Destinations.Parse, input.URL),
		Title:     parse(&faults, domain.ParseTitle, input.Title),
		Tags:      parse(&faults, domain.ParseTags, input.Tags),
		Reason:    parse(&faults, domain.ParseReason, input.Reason),
		Permanent: input.Permanent,
		ExpiresAt: input.ExpiresAt,
	}
	if input.Alias != "" {
		wanted.Alias = parse(&faults, domain.ParseAlias, input.Alias)
	}
	faults.keep(wanted.Check(s.config.Now()))
	if faults.err != nil {
		return wanted, faults.err
	}
	return wanted, s.screen(ctx, caller.Account, wanted.URL)
}

// place finds the link to reuse, or the code to try. It calls admit only if there is a link to make.
func (s *Service) place(
	ctx context.Context, op operation, wanted domain.NewLink, reuse bool, admit func() error,
) (placement, error) {
	if wanted.Alias != "" {
		return s.placeAlias(ctx, wanted, reuse, admit)
	}
	if reuse {
		return s.placeShared(ctx, op, wanted, admit)
	}
	if err := admit(); err != nil {
		return placement{}, err
	}
	code, err := s.codes.next(ctx)
	return placement{code: code}, err
}

// issue appends LinkCreated, and any events that must come with it. A conflict means that the code is taken.
func (s *Service) issue(
	ctx context.Context, op operation, wanted domain.NewLink, code domain.Code, eventID uuid.UUID,
	with ...domain.Event,
) (domain.Link, error) {
	now := s.now(time.Time{})
	return record(ctx, s, op, domain.Link{}, write{
		stream: eventstore.LinkStream(code), after: eventstore.NoStream, at: now, firstID: eventID,
		events: append([]domain.Event{wanted.Create(code, now)}, with...),
	})
}

// isIssued reports whether a code names a link, or once did.
func (s *Service) isIssued(ctx context.Context, code domain.Code) (bool, error) {
	_, found, err := s.store.ReadLast(ctx, eventstore.LinkStream(code))
	return found, err
}

// A placement is where a create ends up: at a link that exists, or else at a code that it should try to issue.
type placement struct {
	existing domain.Link
	code     domain.Code
}
