package commands

import (
	"errors"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

func withoutConfiguredKey(c *Config) { c.AdminKey = "" }

// newAdmin opens an account through a configured key, which the instances under test do not have.
func newAdmin(t *testing.T, log testlog.Log) domain.APIKey {
	t.Helper()
	_, key, err := newService(t, log).CreateAccount(t.Context(), adminKey,
		wire.CreateAccount{Name: "A", Roles: []string{"admin"}})
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// A removal is one way in which the holder of a key makes the account of another key stop being an admin.
type removal func(t *testing.T, s *Service, by, of domain.APIKey) error

var removals = map[string]removal{
	"revoke": func(t *testing.T, s *Service, by, of domain.APIKey) error {
		id, keyID, _ := of.Claims()
		_, err := s.RevokeKey(t.Context(), by, id, keyID, "")
		return err
	},
	"suspend": func(t *testing.T, s *Service, by, of domain.APIKey) error {
		id, _, _ := of.Claims()
		_, err := s.Suspend(t.Context(), by, id, "Leaving")
		return err
	},
	"demote": func(t *testing.T, s *Service, by, of domain.APIKey) error {
		id, _, _ := of.Claims()
		_, err := s.EditAccount(t.Context(), by, id, wire.EditAccount{Roles: wire.Set([]string{"owner"})})
		return err
	},
}

func TestTheLastWorkingAdminCannotLeave(t *testing.T) {
	for name, remove := range removals {
		log := testlog.New(t)
		service, first := newService(t, log, withoutConfiguredKey), newAdmin(t, log)
		if err := remove(t, service, first, first); !errors.Is(err, domain.ErrLastAdmin) {
			t.Errorf("%s, alone: %v", name, err)
		}
		second := newAdmin(t, log)
		if err := remove(t, service, first, first); err != nil {
			t.Errorf("%s, with another admin whom the finder has not seen: %v", name, err)
		}
		if err := remove(t, service, second, second); !errors.Is(err, domain.ErrLastAdmin) {
			t.Errorf("%s, after the other has left: %v", name, err)
		}
		if err := remove(t, newService(t, log), second, second); err != nil {
			t.Errorf("%s, where a key is configured: %v", name, err)
		}
	}
}

func TestTheFirstAdminKeyCanBeRevokedOnlyOnceThereIsAnother(t *testing.T) {
	service := newService(t, testlog.New(t), withoutConfiguredKey)
	first := must(service.SetUpAdmin(t.Context(), func(domain.APIKey) error { return nil }))
	if err := removals["revoke"](t, service, first, first); !errors.Is(err, domain.ErrLastAdmin) {
		t.Errorf("the only key: %v", err)
	}
	must(service.AddKey(t.Context(), first, domain.AdminAccount, wire.AddKey{}))
	if err := removals["revoke"](t, service, first, first); err != nil {
		t.Errorf("one of two: %v", err)
	}
}

// The second instance does all of its work just before one of the first's two appends.
func TestOfTwoAdminsWhoActAtOnceOneRemains(t *testing.T) {
	for name, remove := range removals {
		for _, each := range []string{"themselves", "the other"} {
			for _, interruptAt := range []int{1, 2} {
				log := testlog.New(t)
				a, b := newAdmin(t, log), newAdmin(t, log)
				targetOfA, targetOfB := a, b
				if each == "the other" {
					targetOfA, targetOfB = b, a
				}
				var errOfB error
				appends := 0
				interrupted := newService(t, faultyStore{log, func(_ eventstore.Stream, write func() error) error {
					appends++
					if appends == interruptAt {
						errOfB = remove(t, newService(t, log, withoutConfiguredKey), b, targetOfB)
					}
					return write()
				}}, withoutConfiguredKey)
				errOfA := remove(t, interrupted, a, targetOfA)
				id, _, _ := targetOfA.Claims()
				remains := must(eventstore.LoadAccount(t.Context(), log, id)).IsWorkingAdmin()
				if errOfB != nil || !errors.Is(errOfA, domain.ErrLastAdmin) || !remains {
					t.Errorf("%s %s, before append %d: got %v and %v", name, each, interruptAt, errOfA, errOfB)
				}
			}
		}
	}
}
