package domain

import "slices"

// IsTakedown reports whether events of the type stop abuse, or correct an attempt to: blocks of every source, the
// decisions and sweeps that lead to them, rules, suspensions and revoked keys. They are recorded even when the disk
// is full. Only reviewers, admins and jobs cause them, so no owner or visitor can use up the room kept for them.
func (t EventType) IsTakedown() bool {
	takedowns := []Event{
		LinkBlocked{}, LinkUnblocked{}, CaseDecided{}, ReportDecided{}, AppealDecided{},
		RuleAdded{}, RuleRemoved{},
		SweepStarted{}, SweepClaimed{}, SweepAdvanced{}, SweepUndoStarted{},
		AccountSuspended{}, AccountReinstated{}, KeyRevoked{}, AdminConfirmed{},
	}
	return slices.ContainsFunc(takedowns, func(event Event) bool { return event.Type() == t })
}
