package domain

import "time"

// A NewLink is what an owner asks for, with each value already parsed.
type NewLink struct {
	Owner OwnerID
	// By is the account that asks.
	By          AccountID
	URL         Destination
	ShortDomain ShortDomainName
	Alias       Code // empty for a generated code
	Permanent   bool
	Title       Title
	Tags        []Tag
	ExternalID  ExternalID
	ExpiresAt   time.Time // zero for never
	Reason      Reason
	Behaviour
	// Password is the hash, for a link that HasPassword.
	Password PasswordHash
}

// ErrExpiryPast refuses an expiry that is not in the future.
var ErrExpiryPast = invalid("expiry-past", "expiresAt", "is in the past; it must be a future time")

// Check refuses a link that would have expired already, or whose fields do not go together.
func (n NewLink) Check(now time.Time) error {
	if !n.ExpiresAt.IsZero() && !n.ExpiresAt.After(now) {
		return ErrExpiryPast
	}
	return n.checkBehaviour()
}

func (n NewLink) checkBehaviour() error {
	if n.Permanent && !n.IsPlain() {
		return invalid("invalid-value", "permanent",
			"cannot go with %s, since browsers would keep the first answer", n.firstField())
	}
	return checkPeriod("startsAt", n.StartsAt, n.ExpiresAt)
}

// Leads gives every destination that the link would have.
func (n NewLink) Leads() []Lead { return Route{URL: n.URL, Behaviour: n.Behaviour}.Leads() }

// Create gives the events that issue the link under a code. They are one append, so it is never open in between.
// Whether the code is free is for the append to decide.
func (n NewLink) Create(code Code, now time.Time) []Event {
	return append([]Event{n.created(code, now)}, n.laterEvents()...)
}

func (n NewLink) created(code Code, now time.Time) LinkCreated {
	created := LinkCreated{
		Code: code, Owner: n.Owner, URL: n.URL, Custom: n.Alias != "", Permanent: n.Permanent,
		Title: n.Title, Tags: n.Tags, CreatedAt: now, ExpiresAt: n.ExpiresAt, Reason: n.Reason,
	}
	if n.Owner.IsTeam() {
		created.Author = n.By
	}
	return created
}

// laterEvents give the link what LinkCreated does not hold.
func (n NewLink) laterEvents() []Event {
	events := Behaviour{}.changesTo(n.Behaviour, "")
	if n.HasPassword {
		events = append(events, LinkPasswordChanged{HasPassword: true, Hash: n.Password})
	}
	return append(events, ExternalID("").changeTo(n.ExternalID, "")...)
}

// SatisfiedBy reports whether an existing link treats visitors exactly as the new one would. Only plain links do.
// It must also have the external ID that was asked for, or the client could not find it again.
func (n NewLink) SatisfiedBy(l Link, now time.Time) bool {
	samePlace := l.Code.ShortDomain() == n.ShortDomain && (n.Alias == "" || n.Alias == l.Code)
	sameName := n.ExternalID == "" || n.ExternalID == l.ExternalID
	return samePlace && sameName && n.IsPlain() && l.IsPlain() && l.Status(now) == StatusActive &&
		l.Owner == n.Owner && l.URL == n.URL && l.Permanent == n.Permanent && l.ExpiresAt.Equal(n.ExpiresAt)
}
