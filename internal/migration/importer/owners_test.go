package importer_test

import (
	"testing"

	"linkledger/domain"
	"linkledger/internal/migration/importer"
	"linkledger/internal/testing/core"
)

const ownersHeader = "code,url,owner,importedClicks\n"

func ownedBy(code string, owner domain.AccountID) string {
	return code + "," + lunch + "," + string(owner) + ",0\n"
}

func expectOwner(t *testing.T, c *core.Core, code domain.Code, owner core.Account) {
	t.Helper()
	link, err := c.Queries.Link(t.Context(), c.Admin.Caller, code)
	if err != nil || link.Owner != owner.Account.Owner() {
		t.Errorf("%s belongs to %q, want %q: %v", code, link.Owner, owner.Account, err)
	}
}

func TestAnImportStopsUntilEveryOwnerHasAnAccount(t *testing.T) {
	c := core.New(t)
	shop, cafe := c.NewAccount("Shop", domain.RoleOwner), c.NewAccount("Cafe", domain.RoleOwner)
	file := ownersHeader + ownedBy("shop", "old-shop") + ownedBy("cafe", "old-cafe") + ownedBy("house", c.Admin.Account)
	both := importer.OwnerMap{"old-shop": shop.Account.Owner(), "old-cafe": cafe.Account.Owner()}

	before := countEvents(c)
	for _, stop := range []struct {
		by     core.Account
		owner  domain.OwnerID
		owners importer.OwnerMap
		want   []string
	}{
		{by: c.Admin, want: []string{"old-shop", "old-cafe", "--owner-map"}},
		{by: c.Admin, owners: importer.OwnerMap{"old-shop": shop.Account.Owner()}, want: []string{"old-cafe"}},
		{
			by: c.Admin, owners: importer.OwnerMap{"old-shop": shop.Account.Owner(), "old-cafe": "nobody"},
			want: []string{"nobody"},
		},
		{
			by: c.Admin, owner: "admin", owners: importer.OwnerMap{"typo": shop.Account.Owner()},
			want: []string{`"typo"`},
		},
		{by: shop, owners: both, want: []string{"only an admin"}},
		{by: shop, want: []string{"only an admin"}},
	} {
		for _, mode := range []importer.Mode{importer.Import, importer.DryRun} {
			job := importer.Job{Server: jobOf(c, stop.by).Server, Mode: mode, Owner: stop.owner, OwnerMap: stop.owners}
			_, err := try(t.Context(), t, job, file)
			if err == nil {
				t.Fatalf("%+v did not stop", stop)
			}
			contains(t, err.Error(), stop.want...)
		}
	}
	if countEvents(c) != before {
		t.Error("an import that stopped changed the log")
	}

	job := jobOf(c, c.Admin)
	job.OwnerMap = both
	run(t, job, importer.Import, file)
	expectOwner(t, c, "shop", shop)
	expectOwner(t, c, "cafe", cafe)
	expectOwner(t, c, "house", c.Admin)
	if check := run(t, jobOf(c, c.Admin), importer.Verify, file); check.Verified != 3 {
		t.Errorf("the check gave %+v", check)
	}
}

func TestAnOwnerWhoHasAnAccountHereNeedsNoMapping(t *testing.T) {
	c := core.New(t)
	cafe := c.NewAccount("Cafe", domain.RoleOwner)
	run(t, jobOf(c, c.Admin), importer.Import, ownersHeader+ownedBy("same", cafe.Account))
	expectOwner(t, c, "same", cafe)
}

func TestAFileWithOneOwnerIsTheCallersOwnExport(t *testing.T) {
	c := core.New(t)
	shop := c.NewAccount("Shop", domain.RoleOwner)
	run(t, jobOf(c, shop), importer.Import, ownersHeader+ownedBy("mine", "old-shop"))
	expectOwner(t, c, "mine", shop)
}

func TestAMemberImportsTheirOwnAndTheirTeamsLinks(t *testing.T) {
	c := core.New(t)
	shop := c.NewAccount("Shop", domain.RoleOwner)
	team := c.NewTeam("Sales", &shop)
	file := ownersHeader + ownedBy("mine", shop.Account) + ownedBy("ours", domain.AccountID(team))
	run(t, jobOf(c, shop), importer.Import, file)
	expectOwner(t, c, "mine", shop)
	link, err := c.Queries.Link(t.Context(), shop.Caller, "ours")
	if err != nil || link.Owner != team.Owner() || link.Creator() != shop.Account.Owner() {
		t.Errorf("the team's link is %+v, %v", link, err)
	}
}
