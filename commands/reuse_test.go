package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// A staleFinder is a dashboard whose worker stopped at a position. The zero one has seen nothing.
type staleFinder struct {
	links []domain.Code
	seen  eventstore.Position
}

func (f staleFinder) LinksLike(context.Context, domain.NewLink) ([]domain.Code, eventstore.Position, error) {
	return f.links, f.seen, nil
}

func (f staleFinder) Admins(context.Context) ([]domain.AccountID, eventstore.Position, error) {
	return nil, f.seen, nil
}

var reuseMenu = wire.CreateLink{URL: "https://example.org/menu", ReuseExisting: true}

func TestReuseTrustsTheLogOverTheFinder(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	finder := staleFinder{links: []domain.Code{"menu"}, seen: must(log.Head(t.Context()))}
	service := newService(t, log, func(c *Config) { c.Links = finder })
	if created := must(service.Create(t.Context(), owner, reuseMenu)); !created.Reused || created.Link.Code != "menu" {
		t.Errorf("got %+v", created)
	}
	log.Write("menu", domain.LinkRetargeted{URL: "https://example.net/"})
	created := must(service.Create(t.Context(), owner, reuseMenu))
	if created.Reused || string(created.Link.URL) != reuseMenu.URL {
		t.Errorf("after a retarget, got %+v", created)
	}
}

func TestReuseFindsWhatAStaleFinderHasNotSeen(t *testing.T) {
	elsewhere := testlog.Created("menu")
	elsewhere.URL = "https://example.net/"
	for name, history := range map[string]struct{ seen, unseen []domain.Event }{
		"created": {nil, []domain.Event{testlog.Created("menu")}},
		"retargeted": {
			[]domain.Event{elsewhere}, []domain.Event{domain.LinkRetargeted{URL: "https://example.org/menu"}},
		},
		"enabled": {
			[]domain.Event{testlog.Created("menu"), domain.LinkDisabled{}}, []domain.Event{domain.LinkEnabled{}},
		},
	} {
		log := testlog.New(t)
		for _, event := range history.seen {
			log.Write("menu", event)
		}
		finder := staleFinder{seen: must(log.Head(t.Context()))}
		log.Write("menu", history.unseen...)
		service := newService(t, log, func(c *Config) { c.Links = finder })
		created := must(service.Create(t.Context(), owner, reuseMenu))
		if !created.Reused || created.Link.Code != "menu" {
			t.Errorf("%s: got %+v", name, created)
		}
	}
}

func TestReuseRefusesToGuessWhenTheFinderIsFarBehind(t *testing.T) {
	log := testlog.New(t)
	const batch = 1000
	for range maxRecentRecords / batch {
		log.WriteStream(eventstore.RuleStream, slices.Repeat([]domain.Event{domain.RuleRemoved{RuleID: "r"}}, batch)...)
	}
	_, err := newService(t, log).Create(t.Context(), owner, reuseMenu)
	if !errors.Is(err, ErrFinderBehind) || count(log, "LinkCreated") != 0 {
		t.Errorf("got %v, and %d links", err, count(log, "LinkCreated"))
	}
}

func TestSimultaneousReusesOnSeveralInstancesMakeOneLink(t *testing.T) {
	for _, alias := range []string{"", "launch"} {
		log := testlog.New(t)
		answers := make([]Created, 12)
		var requests sync.WaitGroup
		for i := range answers {
			service, input := newService(t, log), reuseMenu
			input.Alias = alias
			if i%2 == 0 {
				input.IdempotencyKey = fmt.Sprint("key ", i)
			}
			requests.Go(func() {
				var err error
				answers[i], err = service.Create(t.Context(), owner, input)
				if err != nil {
					t.Error(err)
				}
			})
		}
		requests.Wait()
		made := 0
		for _, answer := range answers {
			if !answer.Reused {
				made++
			}
			if answer.Link.Code != answers[0].Link.Code {
				t.Errorf("alias %q: got both %s and %s", alias, answer.Link.Code, answers[0].Link.Code)
			}
		}
		if made != 1 || count(log, "LinkCreated") != 1 {
			t.Errorf("alias %q: %d links, and %d answers say that they made one",
				alias, count(log, "LinkCreated"), made)
		}
	}
}

func TestAReuseThatCrashedSharesTheLinkOfTheNext(t *testing.T) {
	log := testlog.New(t)
	victim := newService(t, faultyStore{log, func(stream eventstore.Stream, write func() error) error {
		if _, isLink := stream.Link(); isLink {
			return errCrash
		}
		return write()
	}})
	keyed := reuseMenu
	keyed.IdempotencyKey = "k"
	if _, err := victim.Create(t.Context(), owner, keyed); !errors.Is(err, errCrash) {
		t.Fatal(err)
	}
	next := must(newService(t, log).Create(t.Context(), owner, reuseMenu))
	retried := must(newService(t, log).Create(t.Context(), owner, keyed))
	if next.Reused || !retried.Reused || retried.Link.Code != next.Link.Code || count(log, "LinkCreated") != 1 {
		t.Errorf("the next got %+v, and the retry %+v", next, retried)
	}
}
