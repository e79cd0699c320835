package commands

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

var errCrash = errors.New("crash")

// send runs one command as a request with the idempotency key "k".
func send[T any](t *testing.T, s *Service, payload string, command func(context.Context) (T, error)) (T, error) {
	t.Helper()
	var result T
	request := Request{Account: "shop", Key: "k", Payload: []byte(payload)}
	_, err := s.Once(t.Context(), request, func(ctx context.Context) error {
		var err error
		result, err = command(ctx)
		return err
	})
	return result, err
}

func disableMenu(t *testing.T, s *Service) (domain.Link, error) {
	t.Helper()
	return send(t, s, "disable", func(ctx context.Context) (domain.Link, error) {
		return s.Disable(ctx, owner, Change{Code: "menu"})
	})
}

type openedAccount struct {
	id  domain.AccountID
	key domain.APIKey
}

func openAccount(t *testing.T, s *Service) (openedAccount, error) {
	t.Helper()
	return send(t, s, "open", func(ctx context.Context) (openedAccount, error) {
		account, key, err := s.CreateAccount(ctx, adminKey, wire.CreateAccount{Name: "Shop", Roles: []string{"owner"}})
		return openedAccount{account.ID, key}, err
	})
}

// crashingAfter makes an instance that gets no further than some appends, and never hears that the last was written.
func crashingAfter(t *testing.T, log testlog.Log, survives int) *Service {
	t.Helper()
	newService(t, log)
	appends := 0
	return newService(t, faultyStore{log, func(_ eventstore.Stream, write func() error) error {
		appends++
		if appends > survives {
			return errCrash
		}
		if err := write(); err != nil || appends < survives {
			return err
		}
		return errCrash
	}})
}

func TestARequestThatCrashesAtAnyStepTakesEffectOnce(t *testing.T) {
	// Its appends: the key is accepted, the account is made, the key is finished.
	for survives := range 4 {
		log := testlog.New(t)
		_, _ = openAccount(t, crashingAfter(t, log, survives))
		first, second := must(openAccount(t, newService(t, log))), must(openAccount(t, newService(t, log)))
		if first.id != second.id || count(log, "AccountCreated") != 1 || count(log, "KeyAdded") != 1 {
			t.Errorf("after %d appends: %s and %s, of %d accounts",
				survives, first.id, second.id, count(log, "AccountCreated"))
		}
		if madeBefore := survives >= 2; (first.key == "") != madeBefore || second.key != "" {
			t.Errorf("after %d appends the retries were given the keys %q and %q", survives, first.key, second.key)
		}
	}
}

func TestARepeatChangesNothingAfterTheStateHasMovedOn(t *testing.T) {
	for name, first := range map[string]func(testlog.Log){
		"it was answered": func(log testlog.Log) { must(disableMenu(t, newService(t, log))) },
		"it crashed":      func(log testlog.Log) { _, _ = disableMenu(t, crashingAfter(t, log, 2)) },
		"it changed nothing": func(log testlog.Log) {
			log.Write("menu", domain.LinkDisabled{})
			must(disableMenu(t, newService(t, log)))
		},
	} {
		log := testlog.New(t)
		log.Write("menu", testlog.Created("menu"))
		first(log)
		log.Write("menu", domain.LinkEnabled{})
		if link := must(disableMenu(t, newService(t, log))); link.Disabled || count(log, "LinkDisabled") != 1 {
			t.Errorf("%s: the repeat gave %+v", name, link)
		}
	}
}

func TestOfTwinsOnSeveralInstancesOneGetsTheKey(t *testing.T) {
	log := testlog.New(t)
	answers := make([]openedAccount, 12)
	var twins sync.WaitGroup
	for i := range answers {
		service := newService(t, log)
		twins.Go(func() { answers[i] = must(openAccount(t, service)) })
	}
	twins.Wait()
	keys := 0
	for _, answer := range answers {
		if answer.id != answers[0].id {
			t.Errorf("got both %s and %s", answer.id, answers[0].id)
		}
		if answer.key != "" {
			keys++
			must(newService(t, log).Authenticate(t.Context(), answer.key))
		}
	}
	if keys != 1 || count(log, "AccountCreated") != 1 {
		t.Errorf("%d keys were given for %d accounts", keys, count(log, "AccountCreated"))
	}
}

func TestAKeyIsUsedUpOnlyByARequestThatSucceeds(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	service := newService(t, faultyStore{log, func(stream eventstore.Stream, write func() error) error {
		if stream == eventstore.LinkStream("menu") {
			log.Write("menu", domain.LinkPurged{})
		}
		return write()
	}})
	// The first loses a race after its key was accepted, and the second is refused at once.
	for range 2 {
		if _, err := disableMenu(t, service); !errors.Is(err, domain.ErrLinkPurged) {
			t.Fatalf("got %v", err)
		}
	}
	must(openAccount(t, service))
	if _, err := disableMenu(t, service); !errors.Is(err, domain.ErrKeyReused) {
		t.Errorf("another payload: %v", err)
	}
	input := wire.CreateLink{URL: "https://example.org/", IdempotencyKey: "k"}
	if _, err := service.Create(t.Context(), owner, input); !errors.Is(err, domain.ErrKeyReused) {
		t.Errorf("a create: %v", err)
	}
}

func TestARepeatGivesWhatItMadeEvenIfThatIsGone(t *testing.T) {
	log := testlog.New(t)
	service, admin := newService(t, log), domain.Caller{Account: "admin", Roles: []domain.Role{domain.RoleAdmin}}
	rule := must(service.AddRule(t.Context(), admin, "bad.example", "", "Spam"))
	addAgain := func(ctx context.Context) (domain.Rule, error) {
		return service.AddRule(ctx, admin, "bad.example", "", "Spam")
	}
	must(send(t, service, "rule", addAgain))
	must(service.RemoveRule(t.Context(), admin, rule.RuleID, ""))
	if again := must(send(t, service, "rule", addAgain)); again.RuleID != rule.RuleID || count(log, "RuleAdded") != 1 {
		t.Errorf("the repeat gave %+v", again)
	}
}

type contactBook map[domain.ReportID]domain.Contact

func (b contactBook) KeepContact(_ context.Context, id domain.ReportID, contact domain.Contact) error {
	b[id] = contact
	return nil
}

func TestARepeatedReportKeepsItsContactAndNeverBringsItBack(t *testing.T) {
	log, contacts, key := testlog.New(t), contactBook{}, uuid.NewString()
	log.Write("menu", testlog.Created("menu"))
	var report domain.Report
	file := func(s *Service, key string) error {
		s.config.Contacts = contacts
		_, err := s.Once(t.Context(), Request{Key: key}, func(ctx context.Context) error {
			var err error
			report, err = s.FileReport(ctx, "menu", FileReport{Reason: "Phishing", Contact: "me@example.org"})
			return err
		})
		return err
	}
	service := newService(t, log)
	for _, guessable := range []string{"1", uuid.Nil.String(), newUUID().String()} {
		if err := file(service, guessable); !errors.Is(err, domain.ErrKeyNotRandom) {
			t.Errorf("the key %s gave %v", guessable, err)
		}
	}
	if err := file(crashingAfter(t, log, 2), key); !errors.Is(err, errCrash) {
		t.Fatal(err)
	}
	clear(contacts) // As when the first sending could not read whether its report was filed.
	if err := file(service, key); err != nil || contacts[report.ID] == "" || count(log, "ReportFiled") != 1 {
		t.Fatalf("the retry gave %v, and the contacts %v", err, contacts)
	}
	reviewer := domain.Caller{Account: "desk", Roles: []domain.Role{domain.RoleReviewer}}
	must(service.EraseContact(t.Context(), reviewer, report.ID, ""))
	if err := file(service, key); err != nil || contacts[report.ID] != "" {
		t.Errorf("after an erasure, a repeat gave %v, and the contacts %v", err, contacts)
	}
}
