package commands

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A LinkFinder finds links by what they do. It may lag behind the log.
type LinkFinder interface {
	// LinksLike gives links that may satisfy a new one, and a position of the log up to which it has seen everything.
	LinksLike(ctx context.Context, wanted domain.NewLink) ([]domain.Code, eventstore.Position, error)
}

// placeShared places a create that has reuseExisting and no alias. Simultaneous requests all find no link, so
// they agree on one code in a stream of their own. Each tries to issue that code, and the losers then find the
// winner's link. A claim whose request crashed is taken up by the next request in the same way.
func (s *Service) placeShared(
	ctx context.Context, op operation, wanted domain.NewLink, admit func() error,
) (placement, error) {
	stream := s.reuseStream(wanted)
	return retryConflicts(ctx, func() (placement, error) {
		claim, last, err := eventstore.LoadLast[domain.ReuseClaimed](ctx, s.store, stream)
		if err != nil {
			return placement{}, err
		}
		var claimed domain.Link
		if claim.Code != "" {
			claimed, err = eventstore.LoadLink(ctx, s.store, claim.Code)
			if err != nil || wanted.SatisfiedBy(claimed, s.config.Now()) {
				return placement{existing: claimed}, err
			}
		}
		existing, err := s.findReusable(ctx, wanted)
		if err != nil || existing.Exists() {
			return placement{existing: existing}, err
		}
		if err := admit(); err != nil {
			return placement{}, err
		}
		if claim.Code != "" && !claimed.Exists() {
			return placement{code: claim.Code}, nil
		}
		code, err := s.nextCode(ctx, wanted.ShortDomain)
		if err != nil {
			return placement{}, err
		}
		_, err = commit(ctx, s.store, op, write{
			stream: stream, after: last.Revision, at: s.now(last.Time),
			events: []domain.Event{domain.ReuseClaimed{Code: code}},
		})
		return placement{code: code}, err
	})
}

// reuseStream names the stream that interchangeable links share. The hash is
// keyed, because a stream's name is not private and a destination is.
func (s *Service) reuseStream(wanted domain.NewLink) eventstore.Stream {
	mac := hmac.New(sha256.New, []byte(s.config.Log.PermutationKey))
	fmt.Fprintf(mac, "reuse %s %t %d %s", wanted.Owner, wanted.Permanent, wanted.ExpiresAt.UnixMicro(), wanted.URL)
	if wanted.ShortDomain != domain.DefaultShortDomain {
		fmt.Fprintf(mac, " %s", wanted.ShortDomain)
	}
	if wanted.ExternalID != "" {
		fmt.Fprintf(mac, "\n%s", wanted.ExternalID)
	}
	return eventstore.RequestStream("", fmt.Sprintf("reuse %x", mac.Sum(nil)))
}

// findReusable gives a link that satisfies the new one, or the zero Link if the log has none.
func (s *Service) findReusable(ctx context.Context, wanted domain.NewLink) (domain.Link, error) {
	candidates, seen, err := s.config.Links.LinksLike(ctx, wanted)
	if err != nil {
		return domain.Link{}, err
	}
	link, err := s.firstSatisfying(ctx, wanted, candidates)
	if err != nil || link.Exists() {
		return link, err
	}
	recent, err := s.recordsAfter(ctx, seen)
	if err != nil {
		return domain.Link{}, err
	}
	candidates, err = candidatesIn(recent, wanted)
	if err != nil {
		return domain.Link{}, err
	}
	return s.firstSatisfying(ctx, wanted, candidates)
}

// firstSatisfying judges by the log, since a link that was retargeted after it was found would be a wrong answer.
func (s *Service) firstSatisfying(
	ctx context.Context, wanted domain.NewLink, candidates []domain.Code,
) (domain.Link, error) {
	for _, code := range candidates {
		link, err := eventstore.LoadLink(ctx, s.store, code)
		if err != nil || wanted.SatisfiedBy(link, s.config.Now()) {
			return link, err
		}
	}
	return domain.Link{}, nil
}

// candidatesIn gives the links that the records may have made reusable.
func candidatesIn(records []eventstore.Record, wanted domain.NewLink) ([]domain.Code, error) {
	var codes []domain.Code
	for _, record := range records {
		code, isLink := record.Stream.Link()
		if !isLink {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		if mayMakeReusable(event.Body, wanted) && !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	return codes, nil
}

// mayMakeReusable only saves reads, so it says yes to any event that it does not know.
func mayMakeReusable(event domain.Event, wanted domain.NewLink) bool {
	switch e := event.(type) {
	case domain.LinkCreated:
		return e.Owner == wanted.Owner && e.URL == wanted.URL
	case domain.LinkRetargeted:
		return e.URL == wanted.URL
	case domain.LinkDescribed, domain.LinkDisabled, domain.LinkExpired,
		domain.LinkBlocked, domain.LinkDeleted, domain.LinkPurged:
		return false
	}
	return true
}
