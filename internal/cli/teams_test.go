package cli_test

import (
	"strings"
	"testing"
)

func TestTeamsKeysAndLeaversAreManagedByName(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("accounts", "create", "Ada Lee")
	admin.run("teams", "create", "Sales")
	contains(t, admin.run("teams", "add", "sales", "ada lee", "--role=editor"), "Ada Lee", "editor")
	ada := admin.withKey(strings.TrimSpace(admin.run("accounts", "add-key", "Ada Lee")))
	ada.run("shorten", lunch, "--alias=ours", "--owner=Sales")
	ada.run("shorten", lunch, "--alias=given")
	ada.run("shorten", lunch, "--alias=kept")
	admin.run("teams", "rename", "Sales", "Growth")
	ada.run("links", "transfer", "given", "--to=Growth")
	exported := ada.run("export", "--owner=growth")
	contains(t, exported, "ours", "given")
	lacks(t, exported, "kept")
	contains(t, ada.try("export", "--owner=sales").log, `"sales"`, "any team of yours")

	reader := ada.withKey(strings.TrimSpace(ada.run("accounts", "add-key", "me", "--scope=links:read", "--expires=1d")))
	contains(t, reader.try("shorten", lunch).log, "links:write")
	contains(t, ada.try("accounts", "add-key", "me", "--scope=").log, "is empty")
	contains(t, admin.run("accounts", "deactivate", "Ada Lee", "--to=Growth", "--reason=Left"), "given to team")
	contains(t, admin.run("links", "--owner=Growth"), "kept")
	contains(t, admin.run("teams", "members", "Growth"), "editor (deactivated)")
	contains(t, admin.run("teams", "remove", "Growth", "Ada Lee"), "none")
	contains(t, admin.run("accounts", "-q", "lee"), "Left")
}
