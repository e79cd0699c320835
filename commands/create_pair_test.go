package commands

import (
	"context"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// A forgetfulStore writes pairs, and loses its first answers.
type forgetfulStore struct {
	eventstore.Store
	toLose int
}

func (s *forgetfulStore) AppendPair(
	ctx context.Context, first, second eventstore.Record,
) (eventstore.Position, bool, error) {
	position, wroteBoth, err := s.Store.AppendPair(ctx, first, second)
	if s.toLose > 0 {
		s.toLose--
		return eventstore.Position{}, false, eventstore.ErrUnavailable
	}
	return position, wroteBoth, err
}

func TestAKeyedCreateMakesOneLinkWhateverBecomesOfItsCommitsAnswer(t *testing.T) {
	for _, lost := range []int{0, 1, appendAttempts} {
		log := testlog.New(t)
		service := newService(t, &forgetfulStore{Store: log, toLose: lost})
		input := wire.CreateLink{URL: "https://example.net/", IdempotencyKey: "once"}
		first, err := service.Create(t.Context(), owner, input)
		if (err != nil) != (lost == appendAttempts) {
			t.Errorf("with %d answers lost, the create gave %v", lost, err)
		}
		again := must(service.Create(t.Context(), owner, input))
		if err == nil && (first.Link.Code != again.Link.Code || !first.Link.CreatedAt.Equal(again.Link.CreatedAt)) {
			t.Errorf("with %d answers lost, it gave %+v and then %+v", lost, first, again)
		}
		if links := count(log, domain.LinkCreated{}.Type()); links != 1 {
			t.Errorf("with %d answers lost, there are %d links", lost, links)
		}
	}
}
