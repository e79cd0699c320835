package commands_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/wire"
)

func TestKeysAndSessionsEndWithTheirTimeOrTheirPersonsAbsence(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Now()
	c := core.New(t, func(config *commands.Config) {
		config.Now = func() time.Time { return now }
		config.GroupRoles = domain.GroupRoles{"staff": {domain.RoleOwner}}
		config.KeyLapse = 30 * day
	})
	person := domain.Person{Issuer: "https://id.example", Subject: "1", Name: "Ada", Groups: []string{"staff"}}
	session := must(c.Commands.SignOn(t.Context(), person))
	id := must(c.Commands.Authenticate(t.Context(), session)).Account
	lasting := must(c.Commands.AddKey(t.Context(), session, id, wire.AddKey{})).Key
	brief := must(c.Commands.AddKey(t.Context(), session, id, wire.AddKey{ExpiresAt: now.Add(2 * day)})).Key
	integration := c.NewAccount("Shop", domain.RoleOwner).APIKey
	expectWorking := func(want string) {
		t.Helper()
		var working []string
		names := []string{"session", "brief", "lasting", "integration"}
		for i, key := range []domain.APIKey{session, brief, lasting, integration} {
			if caller, err := c.Commands.Authenticate(t.Context(), key); err == nil && caller.MayCreate() == nil {
				working = append(working, names[i])
			}
		}
		if got := strings.Join(working, " "); got != want {
			t.Errorf("these work: %s; want %s", got, want)
		}
	}
	expectWorking("session brief lasting integration")
	now = now.Add(day)
	expectWorking("brief lasting integration")
	now = now.Add(day)
	expectWorking("lasting integration")
	now = now.Add(29 * day)
	expectWorking("integration")
	session = must(c.Commands.SignOn(t.Context(), person))
	expectWorking("session lasting integration")

	person.Groups = []string{"alumni"}
	if _, err := c.Commands.SignOn(t.Context(), person); !errors.Is(err, domain.ErrNoMappedGroup) {
		t.Errorf("someone in no mapped group gets %v", err)
	}
	expectWorking("integration")
}

// Every account from single sign-on would be lost to its person if this changed.
func TestAnIdentityKeepsItsAccountID(t *testing.T) {
	person := domain.Person{Issuer: "https://id.example", Subject: "1"}
	if id := person.AccountID("key"); id != "d33ee03003cdce7ca901" {
		t.Errorf("the ID is %s", id)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
