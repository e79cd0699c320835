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
	sections := []section{
		{"", "Links", "/links", caller.MayReadLinks()},
		{"", "Notices", "/notices", caller.MayReadNotices()},
		{"", "Statistics", "/stats", caller.MayReadStats()},
		{"", "Import", "/import", caller.MayCreate()},
		{"Review", "Reports", "/reports", caller.MayReview()},
		{"", "Appeals", "/appeals", caller.MayReview()},
		{"", "Sweeps", "/sweeps", caller.MayReview()},
		{"", "Blocklist", "/rules", caller.MayReview()},
		{"", "Transparency", "/transparency", caller.MayReadTransparency()},
		{"Oversee", "Audit log", "/audit", caller.MayAudit()},
		{"", "Accounts", "/accounts", caller.MayAudit()},
		{"", "Status", "/status", caller.MayAudit()},
	}
	if caller.Suspended {
		sections = append(sections, section{Label: "Suspension", Path: suspensionPath})
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.refusal != nil })
}

// home leads each role to its own work.
func home(_ context.Context, r *request) (reply, error) {
	switch {
	case r.caller.Has(domain.RoleOwner):
		return redirect{path: "/links"}, nil
	case r.caller.Suspended:
		return redirect{path: suspensionPath}, nil
	case r.caller.Has(domain.RoleReviewer):
		return redirect{path: "/reports"}, nil
	case r.caller.Has(domain.RoleAuditor):
		return redirect{path: "/audit"}, nil
	}
	return redirect{path: "/stats"}, nil
}
