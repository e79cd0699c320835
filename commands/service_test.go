package commands

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

const adminKey = "a-configured-admin-key-for-tests"

var owner = domain.Caller{Account: "shop", Roles: []domain.Role{domain.RoleOwner}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newService makes one more instance on a store.
func newService(t *testing.T, store eventstore.Store, adjust ...func(*Config)) *Service {
	t.Helper()
	config := Config{
		Store: store, Log: must(StartLog(t.Context(), store)), AdminKey: adminKey, CacheMaxAge: time.Hour,
		Links: staleFinder{}, Admins: staleFinder{},
		ShortURLs:    must(domain.NewShortURLs("https://s.example")),
		Destinations: must(domain.NewDestinationPolicy("https://s.example", false)),
	}
	for _, change := range adjust {
		change(&config)
	}
	return must(New(config))
}

// A faultyStore passes each append through a function, which may call the real one.
type faultyStore struct {
	eventstore.Store
	onAppend func(stream eventstore.Stream, write func() error) error
}

func (s faultyStore) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	return eventstore.Position{}, s.onAppend(stream, func() error {
		_, err := s.Store.Append(ctx, stream, expected, records...)
		return err
	})
}

// AppendPair writes only the first, as EventStoreDB does, so that a fault can come between the two.
func (s faultyStore) AppendPair(ctx context.Context, first, _ eventstore.Record) (eventstore.Position, bool, error) {
	position, err := s.Append(ctx, first.Stream, eventstore.NoStream, first)
	return position, false, err
}

func count(log testlog.Log, eventType domain.EventType) int {
	n := 0
	for _, record := range log.All(eventstore.Position{}) {
		if record.Type == eventType {
			n++
		}
	}
	return n
}

func TestInstancesThatStartAtOnceAgreeOnTheLogAndTheAdminKey(t *testing.T) {
	log := testlog.New(t)
	ledgers, keys := make([]domain.LogStarted, 8), make(chan domain.APIKey, 8)
	var starting sync.WaitGroup
	for i := range ledgers {
		starting.Go(func() {
			service := newService(t, log, func(c *Config) { c.AdminKey = "" })
			ledgers[i] = service.config.Log
			if key := must(service.SetUpAdmin(t.Context(), func(domain.APIKey) error { return nil })); key != "" {
				keys <- key
			}
		})
	}
	starting.Wait()
	for _, ledger := range ledgers {
		if ledger != ledgers[0] {
			t.Fatalf("the instances have epochs %s and %s", ledger.Epoch, ledgers[0].Epoch)
		}
	}
	if len(keys) != 1 {
		t.Fatalf("%d admin keys were made", len(keys))
	}
	caller, err := newService(t, log).Authenticate(t.Context(), <-keys)
	if err != nil || !caller.Has(domain.RoleAdmin) {
		t.Errorf("the key gives %+v, %v", caller, err)
	}
}

func TestAnAdminKeyThatCannotBeSavedIsNotRecorded(t *testing.T) {
	log := testlog.New(t)
	full := errors.New("disk full")
	service := newService(t, log, func(c *Config) { c.AdminKey = "" })
	_, err := service.SetUpAdmin(t.Context(), func(domain.APIKey) error { return full })
	if !errors.Is(err, full) || count(log, "KeyAdded") != 0 {
		t.Errorf("got %v, with %d keys", err, count(log, "KeyAdded"))
	}
}

func TestALostAcknowledgementWritesOnce(t *testing.T) {
	log := testlog.New(t)
	lose := false
	service := newService(t, faultyStore{log, func(_ eventstore.Stream, write func() error) error {
		err := write()
		if lose = !lose; lose {
			return eventstore.ErrUnavailable
		}
		return err
	}})
	link := must(service.Create(t.Context(), owner, wire.CreateLink{URL: "https://example.org/"})).Link
	link = must(service.Disable(t.Context(), owner, Change{Code: link.Code}))
	if link.Revision != 1 || len(log.All(eventstore.Position{})) != 4 {
		t.Errorf(
			"the link is at revision %d and the log holds %d events",
			link.Revision, len(log.All(eventstore.Position{})),
		)
	}
}

func TestConcurrentEditsAllLand(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	service := newService(t, log)
	var editors sync.WaitGroup
	for i := range 20 {
		editors.Go(func() {
			edit := wire.LinkChanges{Title: wire.Set(fmt.Sprint("title ", i))}
			_, err := service.Edit(t.Context(), owner, Change{Code: "menu"}, edit)
			if err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	if edits := count(log, "LinkDescribed"); edits != 20 {
		t.Errorf("%d of 20 edits were recorded", edits)
	}
}

func TestTimeNeverDecreasesInAStream(t *testing.T) {
	log := testlog.New(t)
	link := must(newService(t, log).Create(t.Context(), owner, wire.CreateLink{URL: "https://example.org/"})).Link
	slow := newService(t, log, func(c *Config) { c.Now = func() time.Time { return time.Now().Add(-time.Hour) } })
	disabled := must(slow.Disable(t.Context(), owner, Change{Code: link.Code}))
	if disabled.UpdatedAt.Before(link.UpdatedAt) {
		t.Errorf("created at %v and disabled at %v", link.UpdatedAt, disabled.UpdatedAt)
	}
}

func TestRevocationReachesAnInstanceThatHearsNothing(t *testing.T) {
	log := testlog.New(t)
	issuer := newService(t, log)
	account, key, err := issuer.CreateAccount(
		t.Context(), adminKey, wire.CreateAccount{Name: "Second admin", Roles: []string{"admin"}},
	)
	if err != nil {
		t.Fatal(err)
	}
	const maxAge = 100 * time.Millisecond
	deaf, patient := newService(t, log, func(c *Config) { c.CacheMaxAge = maxAge }), newService(t, log)
	for _, service := range []*Service{issuer, deaf, patient} {
		must(service.Authenticate(t.Context(), key))
	}
	added := must(issuer.AddKey(t.Context(), adminKey, account.ID, wire.AddKey{}))
	_, err = patient.Authenticate(t.Context(), added.Key)
	if err != nil {
		t.Errorf("a new key, where its account is cached: %v", err)
	}
	must(issuer.RevokeKey(t.Context(), adminKey, account.ID, account.Keys[0].ID, ""))

	if _, err := issuer.Authenticate(t.Context(), key); !errors.Is(err, domain.ErrBadKey) {
		t.Errorf("where it was revoked: %v", err)
	}
	if _, err := patient.AddKey(t.Context(), key, account.ID, wire.AddKey{}); !errors.Is(err, domain.ErrBadKey) {
		t.Errorf("making a key, where the revoked one is cached: %v", err)
	}
	time.Sleep(maxAge)
	if _, err := deaf.Authenticate(t.Context(), key); !errors.Is(err, domain.ErrBadKey) {
		t.Errorf("after CacheMaxAge: %v", err)
	}
}
