package commands

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// CreateAnonymous issues a link for someone with no account, and gives its manage key. A repeated request gets the link
// and an empty key.
//
// It is a keyed create whose request is recorded under the challenge. So that one append uses the challenge up.
func (s *Service) CreateAnonymous(ctx context.Context, input wire.Shorten) (domain.Link, domain.APIKey, error) {
	if err := s.checkAnonymous(input); err != nil {
		return domain.Link{}, "", err
	}
	challenge, err := s.checkSolution(input.Challenge)
	if err != nil {
		return domain.Link{}, "", err
	}
	// Only the sender of the same idempotency key can repeat the request. With none, nobody can.
	sender := cmp.Or(input.IdempotencyKey, rand.Text())
	caller := domain.AnonymousCaller()
	input.ExpiresAt = domain.Instant(input.ExpiresAt)
	create := keyedCreate{
		Service:      s,
		op:           newOperation(caller.Actor()),
		caller:       caller,
		input:        input.CreateLink,
		stream:       eventstore.RequestStream(caller.Account, "challenge "+challenge),
		admit:        func() error { return nil },
		manageSecret: rand.Text(),
	}
	if create.hash, err = payloadHash(sender, input.CreateLink); err != nil {
		return domain.Link{}, "", err
	}
	created, err := create.run(withoutRequest(ctx))
	if errors.Is(err, domain.ErrKeyReused) {
		err = domain.ErrChallengeUsed
	}
	key := domain.NewManageKey(created.Link.Code, create.manageSecret)
	if !created.Link.ManageKey.Equal(key.Hash()) {
		key = ""
	}
	return created.Link, key, err
}

func (s *Service) checkAnonymous(input wire.Shorten) error {
	switch {
	case !s.config.Anonymous:
		return domain.ErrAnonymousOff
	case input.IdempotencyKey != "" && !domain.IsRandomUUID(input.IdempotencyKey):
		return domain.ErrKeyNotRandom
	case input.Owner != "":
		return domain.NeedsAccount("owner")
	case input.ExternalID != "":
		return domain.NeedsAccount("externalId")
	case input.ReuseExisting:
		return domain.NeedsAccount("reuseExisting")
	}
	// Only whether each field is given matters here.
	asked := domain.NewLink{
		Alias:       domain.Code(input.Alias),
		Permanent:   input.Permanent,
		ShortDomain: cmp.Or(domain.ShortDomainName(input.ShortDomain), domain.DefaultShortDomain),
		Behaviour: domain.Behaviour{
			StartsAt:     input.StartsAt,
			HasPassword:  input.Password != "",
			FallbackURL:  domain.Destination(input.FallbackURL),
			Targets:      make([]domain.Target, len(input.Targets)),
			ForwardQuery: input.ForwardQuery,
		},
	}
	if input.MaxVisits != nil {
		return domain.NeedsAccount("maxVisits")
	}
	return asked.CheckAnonymous()
}
