package domain

import "slices"

// Recover repairs the account from a state that a read model knows and the log has lost. It is safe to repeat.
func (a Account) Recover(known Account) Repair {
	var repair Repair
	if !a.Exists() {
		created := AccountCreated{AccountID: known.ID, Profile: known.Profile, Reason: reasonLost}
		repair.add(RemedyBroughtBack, []Event{created})
		a = a.Evolve(Fact{Event: created})
	}
	repair.add(RemedyRestrictedAgain, a.restrictAs(known))
	for _, placed := range a.Holds.lostFrom(known.Holds) {
		repair.Events = append(repair.Events, AccountHeld(placed))
	}
	repair.note(len(a.Holds.lostFrom(known.Holds)) > 0, RemedyHeldAgain)

	keysLost := slices.ContainsFunc(known.Keys, func(key Key) bool {
		return key.RevokedAt.IsZero() && a.keyIndex(key.ID) < 0
	})
	repair.note(keysLost, RemedyKeysLost)

	reinstated := a.Suspension != "" && known.Suspension == ""
	promoted := !a.hasRoleBeyond(known) && known.hasRoleBeyond(a)
	reactivated := a.Deactivated() && !known.Deactivated()
	joined := slices.ContainsFunc(known.Teams.Teams(), func(team TeamID) bool {
		return !a.Teams[team].Includes(known.Teams[team])
	})
	edited := a.Name != known.Name || a.Tier != known.Tier || !a.Transfer.StartedAt.Equal(known.Transfer.StartedAt)
	repair.note(reinstated || reactivated || promoted || joined || edited, RemedyChangesLost)
	return repair
}

// restrictAs gives the events that take away whatever the known state has lost.
func (a Account) restrictAs(known Account) []Event {
	var events []Event
	if a.hasRoleBeyond(known) {
		profile := a.Profile
		profile.Roles = known.Roles
		events = append(events, AccountChanged{Profile: profile, Reason: reasonLost})
	}
	if known.Suspension != "" && a.Suspension == "" {
		events = append(events, AccountSuspended{Reason: known.Suspension})
	}
	if known.Deactivated() && !a.Deactivated() {
		events = append(events, AccountDeactivated{Reason: known.Deactivation})
	}
	for _, team := range a.Teams.Teams() {
		if role := known.Teams[team]; role == "" {
			events = append(events, TeamLeft{TeamID: team, Reason: reasonLost})
		} else if !role.Includes(a.Teams[team]) {
			events = append(events, TeamRoleSet{TeamID: team, Role: role, Reason: reasonLost})
		}
	}
	for _, key := range known.Keys {
		if _, works := a.Key(key.ID); works && !key.RevokedAt.IsZero() {
			events = append(events, KeyRevoked{KeyID: key.ID, Reason: reasonLost})
		}
	}
	return events
}

func (a Account) hasRoleBeyond(other Account) bool {
	return slices.ContainsFunc(a.Roles, func(role Role) bool { return !slices.Contains(other.Roles, role) })
}
