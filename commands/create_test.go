package commands

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

// takeCodes gives the codes of some IDs to other links, as aliases.
func takeCodes(log testlog.Log, service *Service, from, to domain.ID) {
	for id := from; id < to; id++ {
		code := service.codes.permutation.Code(id)
		log.Write(code, testlog.Created(code))
	}
}

func TestATakenCodeIsSkippedABoundedNumberOfTimes(t *testing.T) {
	for _, key := range []string{"", "keyed"} {
		log := testlog.New(t)
		service := newService(t, log)
		takeCodes(log, service, 0, 3)
		input := wire.CreateLink{URL: "https://example.net/", IdempotencyKey: key}
		link := must(service.Create(t.Context(), owner, input)).Link
		if link.Code != service.codes.permutation.Code(3) || link.URL != "https://example.net/" {
			t.Errorf("key %q: got %+v", key, link)
		}
		takeCodes(log, service, 4, 4+4*codeAttempts)
		input.IdempotencyKey += key
		if _, err := service.Create(t.Context(), owner, input); !errors.Is(err, ErrNoFreeCode) {
			t.Errorf("key %q, every code taken: %v", key, err)
		}
	}
}

func TestInstancesNeverShareIDs(t *testing.T) {
	log := testlog.New(t)
	codes := make([]domain.Code, 6)
	var instances sync.WaitGroup
	for i := range codes {
		instances.Go(func() { codes[i] = must(newService(t, log).codes.next(t.Context())) })
	}
	instances.Wait()
	slices.Sort(codes)
	if len(slices.Compact(codes)) != 6 {
		t.Errorf("first codes: %v", codes)
	}
}

func TestAKeyedCreateThatCrashesAtAnyStepIsFinishedByAnotherInstance(t *testing.T) {
	crash := errors.New("crash")
	// Its appends: the block of IDs, the request, a replacement for the taken code, the link.
	for survives := range 5 {
		t.Run(fmt.Sprint(survives, " appends"), func(t *testing.T) {
			log := testlog.New(t)
			survivor := newService(t, log)
			takeCodes(log, survivor, 0, 1)
			appends := 0
			victim := newService(t, faultyStore{log, func(_ eventstore.Stream, write func() error) error {
				appends++
				if appends <= survives {
					if err := write(); err != nil || appends < survives {
						return err
					}
				}
				return crash
			}})
			input := wire.CreateLink{URL: "https://example.net/", IdempotencyKey: "order-1"}
			if _, err := victim.Create(t.Context(), owner, input); !errors.Is(err, crash) {
				t.Fatalf("the first try gave %v", err)
			}
			first := must(survivor.Create(t.Context(), owner, input))
			second := must(newService(t, log).Create(t.Context(), owner, input))
			if first.Link.URL != "https://example.net/" || first.Link.Code != second.Link.Code ||
				count(log, "LinkCreated") != 2 {
				t.Errorf(
					"retries gave %+v and %+v, and %d links exist", first.Link, second.Link, count(log, "LinkCreated"),
				)
			}
		})
	}
}

func TestTwinsOnSeveralInstancesGetOneLink(t *testing.T) {
	for _, alias := range []string{"", "launch"} {
		log := testlog.New(t)
		links := make([]domain.Link, 12)
		var twins sync.WaitGroup
		for i := range links {
			service := newService(t, log)
			twins.Go(func() {
				created, err := service.Create(
					t.Context(), owner, wire.CreateLink{URL: "https://example.org/", Alias: alias, IdempotencyKey: "k"},
				)
				links[i] = created.Link
				if err != nil {
					t.Error(err)
				}
			})
		}
		twins.Wait()
		differs := func(l domain.Link) bool { return l.Code != links[0].Code || !l.CreatedAt.Equal(links[0].CreatedAt) }
		if slices.ContainsFunc(links, differs) || count(log, "LinkCreated") != 1 {
			t.Errorf("alias %q: %d links; answers %+v", alias, count(log, "LinkCreated"), links)
		}
	}
}

func TestAKeyBelongsToOneAccountAndOnePayload(t *testing.T) {
	log := testlog.New(t)
	service := newService(t, log)
	input := wire.CreateLink{URL: "https://example.org/", ExpiresAt: time.Now().Add(time.Hour), IdempotencyKey: "k"}
	first := must(service.Create(t.Context(), owner, input)).Link

	tomorrow := newService(
		t, log, func(c *Config) { c.Now = func() time.Time { return time.Now().Add(24 * time.Hour) } },
	)
	input.ExpiresAt = input.ExpiresAt.In(time.FixedZone("", 3600))
	if again, err := tomorrow.Create(t.Context(), owner, input); err != nil || again.Link.Code != first.Code {
		t.Errorf("a retry after the expiry gave %+v, %v", again, err)
	}
	other := must(service.Create(t.Context(), domain.Caller{Account: "other", Roles: owner.Roles}, input)).Link
	if other.Code == first.Code {
		t.Error("another account got the same link")
	}
	input.Title = "changed"
	if _, err := service.Create(t.Context(), owner, input); !errors.Is(err, domain.ErrKeyReused) {
		t.Errorf("another payload: %v", err)
	}
}

func TestARefusedCreateLeavesItsKeyFree(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	log.Write("menu-2", testlog.Created("menu-2"))
	service := newService(t, log)
	_, err := service.Create(
		t.Context(), owner, wire.CreateLink{URL: "https://example.org/", Alias: "menu", IdempotencyKey: "k"},
	)
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok || !slices.Equal(refusal.Suggestions, []domain.Path{"menu-3", "menu-4", "menu-5"}) {
		t.Fatalf("a taken alias gave %#v", err)
	}
	must(
		service.Create(
			t.Context(), owner, wire.CreateLink{URL: "https://example.org/", Alias: "menu-3", IdempotencyKey: "k"},
		),
	)
}

func TestACreateThatLosesARaceForItsAliasLeavesItsKeyFree(t *testing.T) {
	log := testlog.New(t)
	service := newService(t, faultyStore{log, func(stream eventstore.Stream, write func() error) error {
		if stream == eventstore.LinkStream("menu") {
			log.Write("menu", testlog.Created("menu"))
		}
		return write()
	}})
	input := wire.CreateLink{URL: "https://example.net/", Alias: "menu", IdempotencyKey: "k"}
	for range 2 {
		if _, err := service.Create(t.Context(), owner, input); !errors.Is(err, domain.AliasTaken("menu", nil)) {
			t.Fatalf("the loser got %v", err)
		}
	}
	input.Alias = "menu-2"
	for range 2 {
		if created, err := service.Create(t.Context(), owner, input); err != nil || created.Link.Code != "menu-2" {
			t.Fatalf("another alias under the same key gave %+v, %v", created, err)
		}
	}
	input.Alias = "menu-3"
	if _, err := service.Create(t.Context(), owner, input); !errors.Is(err, domain.ErrKeyReused) {
		t.Errorf("once the key has made a link: %v", err)
	}
}

// Logs hold these hashes for good, so what they cover must never change.
func TestAStoredPayloadHashStillMatches(t *testing.T) {
	const payload = `{"url":"https://example.org/menu","alias":"menu","expiresAt":"2099-01-01T00:00:00Z",` +
		`"permanent":true,"title":"T","tags":["a"],"reuseExisting":true,"reason":"r"}`
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	stream := eventstore.Stream(fmt.Sprintf("request-%x", sha256.Sum256([]byte("shop\nk"))))
	log.WriteStream(stream, domain.CreateRequested{
		Code: "menu", EventID: log.All(eventstore.Position{})[0].ID,
		PayloadHash: domain.PayloadHash(fmt.Sprintf("%x", sha256.Sum256([]byte(payload)))),
	})
	created, err := newService(t, log).Create(t.Context(), owner, wire.CreateLink{
		URL: "https://example.org/menu", Alias: "menu", ExpiresAt: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC),
		Permanent: true, Title: "T", Tags: []string{"a"}, ReuseExisting: true, Reason: "r", IdempotencyKey: "k",
	})
	if err != nil || created.Link.Code != "menu" || created.Reused {
		t.Errorf("got %+v, %v", created, err)
	}
}
