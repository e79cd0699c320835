package domain

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A Person is who an identity provider says has signed in.
type Person struct {
	// Issuer and Subject together are the person's identity. An e-mail address never is.
	Issuer, Subject string
	Name            string
	// Email is empty unless the provider has verified it.
	Email  string
	Groups []string
}

// AccountID gives the person's account. It follows from their identity, so the append that opens the account also keeps
// it unique. The hash is keyed, because a subject may be an e-mail address. It must never change.
func (p Person) AccountID(key PermutationKey) AccountID {
	const idBytes = 10
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "identity %q %q", p.Issuer, p.Subject)
	return AccountID(hex.EncodeToString(mac.Sum(nil)[:idBytes]))
}

// accountName makes any name fit, since a person cannot mend theirs here. It is cut at an @, to keep addresses out of
// the log.
func (p Person) accountName() AccountName {
	name, _, _ := strings.Cut(strings.ToValidUTF8(p.Name, ""), "@")
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || hidesInName(r) }
	characters := []rune(strings.Join(strings.FieldsFunc(name, isGap), " "))
	if len(characters) == 0 {
		return "Unnamed"
	}
	return AccountName(characters[:min(len(characters), maxNameLength)])
}

// GroupRoles gives the roles of each of the provider's groups. The group * is everyone.
type GroupRoles map[string][]Role

const everyone = "*"

// UnmarshalText reads pairs such as "staff=owner,trust=reviewer". A group may be named more than once.
func (g *GroupRoles) UnmarshalText(text []byte) error {
	mapped := GroupRoles{}
	for pair := range strings.SplitSeq(string(text), ",") {
		// A group's name may hold an equals sign, and a role's never does.
		at := strings.LastIndex(pair, "=")
		group := strings.TrimSpace(pair[:max(at, 0)])
		role := Role(strings.TrimSpace(pair[at+1:]))
		if group == "" || !slices.Contains(Roles(), role) {
			return fmt.Errorf("%q must be GROUP=ROLE, with one of the roles %s", pair, joined(Roles(), ", "))
		}
		mapped[group] = append(mapped[group], role)
	}
	*g = mapped
	return nil
}

// Of gives the roles of someone in the groups, sorted and without repeats.
func (g GroupRoles) Of(groups []string) []Role {
	roles := append([]Role{}, g[everyone]...)
	for _, group := range groups {
		roles = append(roles, g[group]...)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// SignedIn records a single sign-on. Its key acts for the account in that one browser, and is shown to nobody.
type SignedIn struct {
	KeyID     KeyID     `json:"keyId"`
	Hash      KeyHash   `json:"-"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func (SignedIn) Type() EventType { return "SignedIn" }

const (
	// SignOnLength is how long a single sign-on lasts, and so how long the provider's word is taken.
	SignOnLength = 12 * time.Hour
	// SessionKeyPrefix begins the ID of a single sign-on's key.
	SessionKeyPrefix = "sso-"
	// maxSessionKeys is how many browsers one person can be signed in to.
	maxSessionKeys = 20
)

// Refusals of a single sign-on.
var (
	ErrNoMappedGroup = &Refusal{
		Kind:  Forbidden,
		Cause: "no-mapped-group",
		Message: "your identity provider knows you, but you are in none of the groups that have access here; " +
			"ask an admin to add you to one",
	}
	ErrSignInDeactivated = &Refusal{
		Kind:    Forbidden,
		Cause:   ErrAccountDeactivated.Cause,
		Message: "your account here was deactivated; an admin can reactivate it",
	}
)

// HasSingleSignOn reports whether the account is that of a person whom an identity provider vouches for.
func (a Account) HasSingleSignOn() bool { return !a.SignedInAt.IsZero() }

// SignIn opens the person's account or brings its roles up to date, and starts a session. Someone who has no role any
// more gets no session, and loses their roles, so that their keys can do nothing either.
func (a Account) SignIn(id AccountID, person Person, roles []Role, session SignedIn) ([]Event, error) {
	profile := a.Profile
	profile.Roles = roles
	switch {
	case a.Deactivated():
		return nil, ErrSignInDeactivated
	case !a.Exists() && len(roles) == 0:
		return nil, ErrNoMappedGroup
	case !a.Exists():
		profile.Name = person.accountName()
		profile.Tier = DefaultTier
		return []Event{AccountCreated{AccountID: id, Profile: profile}, session}, nil
	}
	events, err := a.Change(profile, "the groups at the identity provider have changed")
	if len(roles) == 0 {
		return events, err
	}
	return append(events, session), err
}

func (a Account) sessionKeysWith(session SignedIn) []Key {
	kept := a.SessionKeys[max(0, len(a.SessionKeys)+1-maxSessionKeys):]
	key := Key{ID: session.KeyID, Hash: session.Hash, KeyLimits: KeyLimits{ExpiresAt: session.ExpiresAt}}
	return append(slices.Clip(kept), key)
}
