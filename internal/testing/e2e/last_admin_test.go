package e2e

import (
	"net/http"
	"slices"
	"testing"
)

func TestOfAdminsWhoAllLeaveAtOnceOneRemains(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		var admins []client
		for range 6 {
			admins = append(admins, d.account("Admin", "admin"))
		}
		d.api.stop()
		d.env = slices.DeleteFunc(slices.Clone(d.env), func(setting string) bool {
			return setting == "LINKLEDGER_ADMIN_KEY="+adminKey
		})
		d.startAPI()
		second := *d
		if d.stack != nil {
			second.startAPI()
		}

		// With no configured key, the admin account was given a stored one.
		keysOf := func(id string) []struct{ ID string } {
			account := admins[0].expect(http.StatusOK, "GET /accounts/"+id, nil)
			return as[struct{ Keys []struct{ ID string } }](account).Keys
		}
		admins[0].expect(http.StatusOK, "DELETE /accounts/admin/keys/"+keysOf("admin")[0].ID, nil)
		keys := make([]string, len(admins))
		for i, admin := range admins {
			keys[i] = keysOf(admin.id)[0].ID
		}
		answers := together(len(admins), func(i int) answer {
			admin := admins[i]
			if i%2 == 0 {
				admin.d = &second
			}
			switch i % 3 {
			case 0:
				return admin.call("DELETE /accounts/me/keys/"+keys[i], nil)
			case 1:
				return admin.call("POST /accounts/me/suspend", object{"reason": "Leaving"})
			}
			return admin.call("PATCH /accounts/me", object{"roles": []string{"owner"}})
		})
		remaining := 0
		for i, got := range answers {
			if got.StatusCode != http.StatusOK {
				remaining++
				contains(t, got.text, "last-admin")
				admins[i].make("/accounts/me/keys", nil)
			}
		}
		if remaining != 1 {
			t.Errorf("%d admins remain", remaining)
		}
	})
}
