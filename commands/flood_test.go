package commands

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/limits"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

var takedownDesk = domain.Caller{Account: "desk", Roles: []domain.Role{domain.RoleReviewer}}

func retitle(ctx context.Context, s *Service, code domain.Code, title string) (domain.Link, error) {
	var changes wire.LinkChanges
	changes.Title.Given, changes.Title.Value = true, title
	return s.Edit(ctx, owner, Change{Code: code}, changes)
}

func blockMenu(ctx context.Context, s *Service) (domain.Link, error) {
	return s.Block(ctx, takedownDesk, Change{Code: "menu", Reason: "phishing"}, BlockLink{})
}

// keyed runs a command under an idempotency key.
func keyed(ctx context.Context, s *Service, key string, command func(context.Context) (domain.Link, error)) error {
	_, err := s.Once(ctx, Request{Account: owner.Account, Key: key}, func(ctx context.Context) error {
		_, err := command(ctx)
		return err
	})
	return err
}

func TestNoCommandReadsMoreOfALongerHistory(t *testing.T) {
	const edits, maxRead = 5000, 200
	ctx, log := t.Context(), testlog.New(t)
	counted := testlog.Count(log)
	s := newService(t, counted)
	create := wire.CreateLink{URL: "https://example.org/menu", Alias: "menu", IdempotencyKey: "create"}
	must(s.Create(ctx, owner, create))
	log.WriteEdits("menu", edits)
	edit := func(ctx context.Context) (domain.Link, error) { return retitle(ctx, s, "menu", "Lunch") }
	enable := func(ctx context.Context) (domain.Link, error) { return s.Enable(ctx, owner, Change{Code: "menu"}) }
	must(enable(ctx))
	if read := counted.Take(); read < edits {
		t.Fatalf("the first command read only %d records, so they are not being counted", read)
	}
	reuse := wire.CreateLink{URL: create.URL, Alias: "menu", ReuseExisting: true}
	row := wire.ImportLink{URL: create.URL, Code: "menu"}
	for _, command := range []struct {
		name string
		run  func() error
	}{
		{"a keyed edit", func() error { return keyed(ctx, s, "edit", edit) }},
		{"its repeat", func() error { return keyed(ctx, s, "edit", edit) }},
		{"a keyed request that changes nothing", func() error { return keyed(ctx, s, "enable", enable) }},
		{"its repeat", func() error { return keyed(ctx, s, "enable", enable) }},
		{"a repeat of the create", func() error { _, err := s.Create(ctx, owner, create); return err }},
		{"a create that reuses it", func() error { _, err := s.Create(ctx, owner, reuse); return err }},
		{"an import", func() error {
			return must(s.Import(ctx, owner, wire.ImportOptions{}, []wire.ImportLink{row}))[0].Err
		}},
		{"a scanner's finding", func() error {
			finding := domain.Finding{Evidence: "feed:1", Reason: "bad"}
			return s.Flag(ctx, "menu", domain.Destination(create.URL), finding)
		}},
		{"a block", func() error { _, err := blockMenu(ctx, s); return err }},
		{"an appeal", func() error { _, err := s.FileAppeal(ctx, owner, "menu", "", "It is a menu."); return err }},
	} {
		err := command.run()
		if read := counted.Take(); err != nil || read > maxRead {
			t.Errorf("%s read %d records, %v", command.name, read, err)
		}
	}
}

func TestARepeatFindsItsChangeAnywhereInALongHistory(t *testing.T) {
	ctx, log := t.Context(), testlog.New(t)
	s := newService(t, testlog.Count(log))
	log.Write("menu", testlog.Created("menu"))
	for _, since := range []int{0, 1, 63, 64, 65, 300} {
		log.WriteEdits("menu", 100)
		key := fmt.Sprint("after ", since)
		// Only the key's acceptance and the edit are written, so nothing says that the request has finished.
		crashing := crashingAfter(t, log, 2)
		_ = keyed(ctx, crashing, key, func(ctx context.Context) (domain.Link, error) {
			return retitle(ctx, crashing, "menu", "Lunch")
		})
		log.WriteEdits("menu", since)
		before := count(log, "LinkDescribed")
		repeated, err := s.Once(ctx, Request{Account: owner.Account, Key: key}, func(ctx context.Context) error {
			_, err := retitle(ctx, s, "menu", "Lunch")
			return err
		})
		if !repeated || err != nil || count(log, "LinkDescribed") != before {
			t.Errorf("%d edits later, the request was not seen as a repeat: %v", since, err)
		}
	}
}

func TestABadKeyDoesNotReplayItsAccount(t *testing.T) {
	log := testlog.New(t)
	counted := testlog.Count(log)
	s := newService(t, counted)
	events := []domain.Event{domain.AccountCreated{AccountID: "shop"}}
	for range 500 {
		events = append(events, domain.AccountReinstated{})
	}
	log.WriteStream(eventstore.AccountStream("shop"), events...)
	for attempt := range 3 {
		_, err := s.Authenticate(t.Context(), "ll_shop_0_guess")
		if read := counted.Take(); !errors.Is(err, domain.ErrBadKey) || (attempt > 0 && read > 32) {
			t.Errorf("attempt %d read %d records, %v", attempt, read, err)
		}
	}
}

func TestABlockLosesToAFloodOfEditsAtMostOnce(t *testing.T) {
	ctx, log := t.Context(), testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	var conflicts, edits atomic.Int64
	s := newService(t, faultyStore{log, func(_ eventstore.Stream, write func() error) error {
		err := write()
		if errors.Is(err, eventstore.ErrConflict) {
			conflicts.Add(1)
		}
		return err
	}})
	var flooding sync.WaitGroup
	for range 32 {
		flooding.Go(func() {
			var err error
			for err == nil {
				_, err = retitle(ctx, s, "menu", fmt.Sprint(edits.Add(1)))
			}
			if !errors.Is(err, domain.ErrLinkBlocked) {
				t.Errorf("an edit failed with %v", err)
			}
		})
	}
	testlog.Eventually(t, "the flood is under way", func() bool { return edits.Load() > 50 })
	must(blockMenu(ctx, s))
	flooding.Wait()
	if conflicts.Load() > 1 {
		t.Errorf("%d appends conflicted", conflicts.Load())
	}
}

func limitedService(t *testing.T, log testlog.Log, perAccount, perLink int) *Service {
	hourly := func(count int) limits.Rate { return limits.Rate{Count: count, Window: time.Hour} }
	rates := limits.ChangeRates{Account: hourly(perAccount), Link: hourly(perLink), SignIns: hourly(1)}
	return newService(t, log, func(c *Config) { c.ChangeLimits = limits.New(nil, "", slog.Default()).Changes(rates) })
}

func wantLimit(t *testing.T, err error, name string) {
	t.Helper()
	if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Limit.Name != name {
		t.Errorf("got %v, want the limit of %s", err, name)
	}
}

func TestAnOwnersChangesAreLimitedButNoTakedownOrRepeatIs(t *testing.T) {
	ctx, log := t.Context(), testlog.New(t)
	s := limitedService(t, log, 3, 2)
	log.Write("menu", testlog.Created("menu"))
	log.Write("sale", testlog.Created("sale"))
	edit := func(ctx context.Context) (domain.Link, error) { return retitle(ctx, s, "menu", "One") }
	stranger := domain.Caller{Account: "other", Roles: owner.Roles}
	for range 5 {
		if _, err := s.Enable(ctx, stranger, Change{Code: "menu"}); !errors.Is(err, domain.ErrLinkNotFound) {
			t.Fatalf("a stranger got %v", err)
		}
		if err := keyed(ctx, s, "first", edit); err != nil {
			t.Fatal(err)
		}
		must(edit(ctx))
	}
	must(retitle(ctx, s, "menu", "Two"))
	for range 5 {
		wantLimit(t, keyed(ctx, s, "third", edit), "link-changes")
	}
	must(retitle(ctx, s, "sale", "One"))
	head := must(log.Head(ctx))
	_, err := retitle(ctx, s, "sale", "Two")
	wantLimit(t, err, "changes")
	enable := func(ctx context.Context) (domain.Link, error) { return s.Enable(ctx, owner, Change{Code: "sale"}) }
	wantLimit(t, keyed(ctx, s, "nothing to change", enable), "changes")
	reuse := wire.CreateLink{URL: "https://example.org/sale", Alias: "sale", ReuseExisting: true, IdempotencyKey: "r"}
	_, err = s.Create(ctx, owner, reuse)
	wantLimit(t, err, "changes")
	if written := log.All(head); len(written) > 0 {
		t.Errorf("refused requests wrote %d events", len(written))
	}

	if err := keyed(ctx, s, "first", edit); err != nil {
		t.Errorf("a repeat got %v", err)
	}
	must(s.Disable(ctx, owner, Change{Code: "sale"}))
	_, err = enable(ctx)
	wantLimit(t, err, "changes")
	must(s.Delete(ctx, owner, Change{Code: "sale"}))
	must(s.Purge(ctx, owner, Change{Code: "sale"}))
	must(blockMenu(ctx, s))
	must(s.FileAppeal(ctx, owner, "menu", "", "It is a menu."))
	must(s.Unblock(ctx, takedownDesk, Change{Code: "menu", Reason: "a mistake"}, domain.BlockChoice{}))
}

func TestSignInsAreLimitedSoThatSignOutsNeedNotBe(t *testing.T) {
	s := limitedService(t, testlog.New(t), 1, 1)
	must(s.BeginSession(t.Context(), owner))
	_, err := s.BeginSession(t.Context(), owner)
	wantLimit(t, err, "sign-ins")
	must(s.BeginSession(t.Context(), takedownDesk))
}
