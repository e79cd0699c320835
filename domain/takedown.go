package domain

import "slices"

// IsTakedown reports whether events of the type stop abuse, or correct an attempt to: blocks of every source, the
// decisions and sweeps that lead to them, rules, holds, and the end of someone's access. They are recorded even when
// the disk is full. An owner can cause one only for a key or a membership that exists, and a full disk allows no new
// one. So no owner or visitor can use up the room kept for them.
func (t EventType) IsTakedown() bool {
	takedowns := []Event{
		LinkBlocked{}, LinkUnblocked{}, CaseDecided{}, ReportDecided{}, AppealDecided{},
		RuleAdded{}, RuleRemoved{},
		SweepStarted{}, SweepClaimed{}, SweepAdvanced{}, SweepUndoStarted{},
		AccountSuspended{}, AccountReinstated{}, KeyRevoked{}, AdminConfirmed{},
		AccountDeactivated{}, TeamLeft{},
		LinkHeld{}, AccountHeld{}, ErasureStopped{},
	}
	return slices.ContainsFunc(takedowns, func(event Event) bool { return event.Type() == t })
}
