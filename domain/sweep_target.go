package domain

import (
	"slices"
	"time"
)

// A SweepTarget is a domain with its subdomains, or all that an account or a team ever owned, made or retargeted.
type SweepTarget struct {
	Domain  Domain  `json:"domain,omitempty"`
	Account OwnerID `json:"account,omitempty"`
	// From and To are only for AnonymousOwner, and bound when its links were made. From is included and To is not.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// ParseSweepTarget reads the domain or the owner's ID of a target, and checks it with its period.
func ParseSweepTarget(domainText, ownerText string, from, to time.Time) (SweepTarget, error) {
	target := SweepTarget{Domain: Domain(domainText), Account: OwnerID(ownerText), From: Instant(from), To: Instant(to)}
	err := target.Check()
	if err == nil && domainText != "" {
		target.Domain, err = ParseDomain("domain", domainText)
	} else if _, valid := ParseOwnerID(ownerText); err == nil && !valid {
		err = InvalidValue("account", "must be the ID of an account or a team")
	}
	return target, err
}

// Check refuses a target that does not name one domain or one owner, or whose period makes no sense.
func (t SweepTarget) Check() error {
	hasPeriod := !t.From.IsZero() || !t.To.IsZero()
	switch {
	case (t.Domain == "") == (t.Account == ""):
		return InvalidValue("domain", "or account is required, and not both")
	case hasPeriod && t.Account != AnonymousOwner:
		return InvalidValue("from", "and to go only with the account anonymous")
	case t.Account == AnonymousOwner && t.From.IsZero():
		return invalid("required", "from", "is required, since anonymous links are swept by when they were made")
	case !t.To.IsZero() && !t.From.Before(t.To):
		return InvalidValue("to", "must be after from")
	}
	return nil
}

// Covers reports whether a link is one of the target's.
func (t SweepTarget) Covers(link Link) bool {
	if t.Domain != "" {
		return slices.ContainsFunc(link.Destinations(), func(d Destination) bool { return t.Domain.Covers(d.Host()) })
	}
	inPeriod := t.From.IsZero() || !link.CreatedAt.Before(t.From)
	inPeriod = inPeriod && (t.To.IsZero() || link.CreatedAt.Before(t.To))
	choseDestination := link.Creator() == t.Account || slices.Contains(link.Retargeters, AccountID(t.Account))
	return inPeriod && (link.EverOwnedBy(t.Account) || choseDestination)
}
