package domain

import (
	"cmp"
	"strings"
	"time"
)

// MayUseWebhooks refuses a caller who can have no webhook. A webhook reads links, so an owner's key must be able to.
func (c Caller) MayUseWebhooks() error {
	switch {
	case c.Suspended:
		return ErrSuspended
	case c.Administers():
		return nil
	}
	return cmp.Or(c.require(ScopeAdmin, RoleOwner), c.requireScope(ScopeLinksRead))
}

// MayManageWebhooksOf refuses a caller who cannot see and change an owner's webhooks. Their addresses may hold tokens,
// so in a team only managers can.
func (c Caller) MayManageWebhooksOf(owner OwnerID) error {
	if err := c.MayUseWebhooks(); err != nil || c.Administers() || owner == c.Account.Owner() {
		return err
	}
	if team, isTeam := owner.Team(); isTeam {
		return c.requireTeamRole(team, TeamManager)
	}
	return c.MayAdminister()
}

// WebhookOwner gives whose webhook a caller means by an ID, by "me" or by nothing.
func (c Caller) WebhookOwner(text *string) (OwnerID, error) {
	switch {
	case text == nil && c.Administers():
		return WholeService, nil
	case text != nil && *text == "" && c.Administers():
		return "", InvalidValue("owner", "is empty; name one, or leave it out for the events of every link")
	case text == nil || *text == "" || *text == "me":
		return c.Account.Owner(), nil
	}
	owner, valid := ParseOwnerID(*text)
	if !valid || owner == AnonymousOwner {
		return "", NoSuchOwner("owner")
	}
	return owner, nil
}

// WebhookExpiry gives when an owner's webhook stops, if the caller becomes its sponsor. It reads links as their key
// does, and so must not outlive that key.
func (c Caller) WebhookExpiry(owner OwnerID) time.Time {
	if owner == WholeService {
		return time.Time{}
	}
	return c.Limits.ExpiresAt
}

// Hold says why nothing may be sent to a webhook that has a sponsor, or is empty. The owner is zero unless it is an
// account. lapse is how long the keys of a person with single sign-on work after their last sign-in; zero is for ever.
func (w Webhook) Hold(sponsor, owner Account, now time.Time, lapse time.Duration) string {
	const takeOver = "; remove it, or check its URL and rotate its secret to take it over"
	switch {
	case owner.Deactivated():
		return "its owner's account is deactivated"
	case owner.Suspension != "":
		return "its owner's account is suspended"
	case sponsor.Deactivated() || sponsor.DeactivationChange.At.After(w.SponsoredAt):
		return "its sponsor has been deactivated" + takeOver
	case sponsor.hasRevoked(w.SponsorKey):
		return "its sponsor's key was revoked" + takeOver
	case sponsor.Caller("").MayManageWebhooksOf(w.Owner()) != nil:
		return "its sponsor may no longer manage it" + takeOver
	case w.Owner() == WholeService:
		return "" // As with an account that an admin opens, the mere passing of time does not stop it.
	case sponsor.HasSingleSignOn() && lapse > 0 && now.Sub(sponsor.SignedInAt) > lapse:
		return "its sponsor has not signed in for too long; it goes on when they do"
	case !w.ExpiresAt.IsZero() && !now.Before(w.ExpiresAt):
		return "its sponsor's key has expired" + takeOver
	}
	return ""
}

// hasRevoked counts a key that the account has forgotten as revoked, since it forgets only keys that have ended.
// The key of a single sign-on and the configured one are never among its keys, and cannot be revoked.
func (a Account) hasRevoked(id KeyID) bool {
	_, inForce := a.Key(id)
	return !inForce && id != ConfiguredKeyID && !strings.HasPrefix(string(id), SessionKeyPrefix)
}

// PausedNotice says why nothing is delivered after a restore, and what an admin can do.
const PausedNotice = "paused since a restore; unless this is a drill, run `linkledger webhooks resume`"

// A WebhookStatus is how a webhook's deliveries stand.
type WebhookStatus struct {
	WebhookProgress
	// Behind is how many events it has yet to pass.
	Behind int
	// Dropped counts the events that found its queue full.
	Dropped int
	// Paused means that every webhook waits after a restore. Hold says why this one is sent nothing, if so.
	Paused bool
	Hold   string
}

// Obstacle says what holds the webhook up, or is empty.
func (s WebhookStatus) Obstacle() string {
	if s.Paused {
		return PausedNotice
	}
	failing, _ := s.Failing()
	return cmp.Or(s.Hold, failing.Last.Error)
}

// MaySend refuses a test send to a webhook that is sent nothing now.
func (s WebhookStatus) MaySend() error {
	switch {
	case s.Paused:
		return &Refusal{Kind: Conflict, Cause: "deliveries-paused", Message: "deliveries are " + PausedNotice}
	case s.Hold != "":
		return &Refusal{Kind: Conflict, Cause: "webhook-held", Message: "the webhook is sent nothing, since " + s.Hold}
	}
	return nil
}
