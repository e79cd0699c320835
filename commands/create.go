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
	input.StartsAt = domain.Instant(input.StartsAt)
	op := newOperation(caller.Actor())
	if input.IdempotencyKey != "" {
		return s.createOnce(ctx, op, caller, input)
	}
	wanted, err := s.parseNewLink(ctx, caller, input)
	if err != nil {
		return Created{}, err
	}
	admit := sync.OnceValue(func() error { return s.admit(ctx, caller, wanted.NewLink) })
	for range codeAttempts {
		place, err := s.place(ctx, op, wanted.NewLink, input.ReuseExisting, admit)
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

// place finds the link to reuse, or the code to try. It calls admit only if there is a link to make.
func (s *Service) place(
	ctx context.Context, op operation, wanted domain.NewLink, reuse bool, admit func() error,
) (placement, error) {
	if wanted.Alias != "" {
		return s.placeAlias(ctx, wanted, reuse, admit)
	}
	if reuse && wanted.IsPlain() {
		return s.placeShared(ctx, op, wanted, admit)
	}
	if err := admit(); err != nil {
		return placement{}, err
	}
	code, err := s.nextCode(ctx, wanted.ShortDomain)
	return placement{code: code}, err
}

// issue appends LinkCreated, and any events that must come with it. A conflict means that the code is taken.
func (s *Service) issue(
	ctx context.Context, op operation, wanted draft, code domain.Code, eventID uuid.UUID, with ...domain.Event,
) (link domain.Link, err error) {
	if wanted.HasPassword {
		wanted.Password, err = s.passwords.hash(ctx, wanted.By, wanted.password)
		if err != nil {
			return link, err
		}
	}
	return record(ctx, s, op, domain.Link{}, wanted.firstWrite(code, eventID, s.now(time.Time{}), with...))
}

// firstWrite begins a link's stream.
func (wanted draft) firstWrite(code domain.Code, eventID uuid.UUID, now time.Time, with ...domain.Event) write {
	return write{
		stream: eventstore.LinkStream(code), after: eventstore.NoStream, at: now, firstID: eventID,
		events: append(wanted.Create(code, now), with...),
	}
}

// linkAsCreated gives the result of a link's first append, whose events share one time.
func linkAsCreated(ctx context.Context, log eventstore.StreamReader, first eventstore.Record) (domain.Link, error) {
	created, err := eventstore.DecodeEnvelope(first)
	if err != nil {
		return domain.Link{}, err
	}
	inFirstAppend := func(event eventstore.Envelope) bool { return event.Time.Equal(created.Time) }
	return eventstore.LoadWhile[domain.Link](ctx, log, first.Stream, inFirstAppend)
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
