package console

import (
	"context"

	"linkledger/domain"
)

// A section is one entry of the navigation.
type section struct {
	Group, Label, Path string
}

// sectionsOf gives those that a caller has any use for. Each page still checks its own caller.
func sectionsOf(caller domain.Caller) []section {
	var sections []section
	add := func(allowed bool, group, label, path string) {
		if allowed {
			sections = append(sections, section{group, label, path})
		}
	}
	reviews := caller.MayReview() == nil
	audits := caller.MayAudit() == nil
	add(caller.MayReadLinks() == nil, "", "Links", "/links")
	add(caller.MayReadStats() == nil, "", "Statistics", "/stats")
	add(caller.MayCreate() == nil, "", "Import", "/import")
	add(reviews, "Review", "Reports", "/reports")
	add(reviews, "", "Appeals", "/appeals")
	add(reviews, "", "Sweeps", "/sweeps")
	add(reviews, "", "Blocklist", "/rules")
	add(audits, "Oversee", "Audit log", "/audit")
	add(audits, "", "Accounts", "/accounts")
	add(audits, "", "Status", "/status")
	return sections
}

// home leads each role to its own work.
func home(_ context.Context, r *request) (reply, error) {
	switch {
	case r.caller.Has(domain.RoleOwner):
		return redirect{path: "/links"}, nil
	case r.caller.Has(domain.RoleReviewer):
		return redirect{path: "/reports"}, nil
	case r.caller.Has(domain.RoleAuditor):
		return redirect{path: "/audit"}, nil
	}
	return redirect{path: "/stats"}, nil
}
