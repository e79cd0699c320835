package domain

// A Remedy is what a recovery did about something that the log had lost, or why it could do nothing.
type Remedy string

// The remedies. A recovery brings back what is missing and closes what was closed. It opens nothing that the log has
// closed. It changes no destination that was not erased, since it cannot tell which of two is wanted now.
const (
	// RemedyBroughtBack is for a link, an account, a team or a short domain that the log had lost whole.
	RemedyBroughtBack Remedy = "brought-back"
	// RemedyNameRetired is for a lost link whose destination no store knows. It is purged, to keep its name taken.
	RemedyNameRetired Remedy = "name-retired"
	// RemedyBlockedAgain is for a link with a block that the log had lost.
	RemedyBlockedAgain Remedy = "blocked-again"
	// RemedyDestinationDiffers is for a link that led elsewhere than the log says. It is disabled.
	RemedyDestinationDiffers Remedy = "destination-differs"
	// RemedyClosedAgain is for a link that had been disabled, deleted or purged, or given a stricter time or limit.
	RemedyClosedAgain Remedy = "closed-again"
	// RemedyHeldAgain is for a link or an account with a hold that the log had lost. Its reason is gone.
	RemedyHeldAgain Remedy = "held-again"
	// RemedyErasedAgain is for a link whose erasure the log had lost.
	RemedyErasedAgain Remedy = "erased-again"
	// RemedyErasureLost is for such a link that is on hold, and whose erasure could take more than it did at first.
	RemedyErasureLost Remedy = "erasure-lost"
	// RemedyPasswordLost is for a link whose password the log had lost. Nobody gets through until its owner sets one.
	RemedyPasswordLost Remedy = "password-lost"
	// RemedyOwnerRestored is for a link that had been transferred, or changed by another member of its team.
	RemedyOwnerRestored Remedy = "owner-restored"
	// RemedyRestrictedAgain is for an account that had been suspended or deactivated, or lost a key, a role or a team.
	// It is also for a short domain that had been closed to some accounts.
	RemedyRestrictedAgain Remedy = "restricted-again"
	// RemedyHostsRestored is for a short domain with hosts that the log had lost.
	RemedyHostsRestored Remedy = "hosts-restored"
	// RemedyHostTaken is for a short domain with a lost host that another has since been given. It stays there.
	RemedyHostTaken Remedy = "host-taken"
	// RemedyIgnoreCaseRestored is for a short domain that had been set to ignore case.
	RemedyIgnoreCaseRestored Remedy = "ignore-case-restored"
	// RemedyKeysLost is for an account with keys that no longer work, since no read model holds their hashes.
	RemedyKeysLost Remedy = "keys-lost"
	// RemedyChangesLost is for other changes, such as a new title or a lifted block, which must be made again.
	RemedyChangesLost Remedy = "changes-lost"
)

// A Repair is the events that fix one link or account, and what they amount to.
type Repair struct {
	Events   []Event
	Remedies []Remedy
}

// note adds a remedy, if it applies.
func (r *Repair) note(applies bool, remedy Remedy) {
	if applies {
		r.Remedies = append(r.Remedies, remedy)
	}
}

// add adds events, and their remedy if there are any.
func (r *Repair) add(remedy Remedy, events []Event) {
	r.Events = append(r.Events, events...)
	r.note(len(events) > 0, remedy)
}

// The reasons that a repair's events give. The operator's own is in the event that begins the next epoch.
const (
	reasonLost    Reason = "the log had lost this, and a recovery put it back"
	reasonDiffers Reason = "the log had lost a change of its destination; check the destination before switching it on"
	reasonRetired Reason = "the log had lost this link, and no store knew its destination"

	reasonPasswordLost Reason = "the log had lost its password, so nobody gets through until one is set again"
)
