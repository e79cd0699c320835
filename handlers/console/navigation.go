package console

import (
	"context"
	"slices"

	"linkledger/domain"
)

// A section is one entry of the navigation.
type section struct {
	// Group is a heading that begins at this entry.
	Group, Label, Path string
	// refusal is why the caller may not open it.
	refusal error
}

// sectionsOf gives those that a caller has any use for. Each page still checks its own caller.
func sectionsOf(caller domain.Caller) []section {
	if caller.OnlyLink != "" {
		return []section{{Label: "Your link", Path: linkPath(caller.OnlyLink)}}
	}
	sections := []section{
		{"", "Links", "/links", caller.MayReadLinks()},
		{"", "Notices", "/notices", caller.MayReadNotices()},
		{"", "Statistics", "/stats", caller.MayReadStats()},
		{"", "Import", "/import", caller.MayCreate()},
		{"", "Teams", "/teams", mayUseTeams(caller)},
		{"", "Webhooks", webhooksPath, caller.MayUseWebhooks()},
		{"", "Your keys", accountPath(caller.Account), caller.MayChangeKeysOf(caller.Account)},
		{"Review", "Reports", "/reports", caller.MayReview()},
		{"", "Appeals", "/appeals", caller.MayReview()},
		{"", "Sweeps", "/sweeps", caller.MayReview()},
		{"", "Blocklist", "/rules", caller.MayReview()},
		{"", "Holds", holdsPath, caller.MayReview()},
		{"", "Transparency", "/transparency", caller.MayReadTransparency()},
		{"Oversee", "Audit log", "/audit", caller.MayAudit()},
		{"", "Accounts", "/accounts", caller.MayReadAccounts()},
		{"", "Short domains", shortDomainsPath, caller.MayAdminister()},
		{"", "Status", "/status", caller.MayAudit()},
	}
	if caller.Suspended {
		sections = append(sections, section{Label: "Suspension", Path: suspensionPath})
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.refusal != nil })
}

// mayUseTeams refuses staff who are in no team, and can neither make one nor see any.
func mayUseTeams(caller domain.Caller) error {
	if len(caller.Teams) > 0 || caller.SeesEveryTeam() {
		return caller.MayListTeams()
	}
	return caller.MayCreateTeam()
}

// home leads each role to its own work, and a key with few scopes to what it can do.
func home(_ context.Context, r *request) (reply, error) {
	switch caller := r.caller; {
	case caller.OnlyLink != "":
		return redirect{path: linkPath(caller.OnlyLink)}, nil
	case caller.Has(domain.RoleOwner) && caller.MayReadLinks() == nil:
		return redirect{path: "/links"}, nil
	case caller.Suspended:
		return redirect{path: suspensionPath}, nil
	case caller.MayModerate() == nil:
		return redirect{path: "/reports"}, nil
	case caller.MayAudit() == nil:
		return redirect{path: "/audit"}, nil
	}
	return redirect{path: sectionsOf(r.caller)[0].Path}, nil
}
