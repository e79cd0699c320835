package domain

import (
	"slices"
	"strings"
	"time"
)

// A Scope is one kind of thing that a key may be used for. It allows nothing that the account's roles do not.
type Scope string

// The scopes. None includes another.
const (
	ScopeLinksRead  Scope = "links:read"
	ScopeLinksWrite Scope = "links:write"
	ScopeStatsRead  Scope = "stats:read"
	ScopeReview     Scope = "review"
	ScopeAudit      Scope = "audit"
	ScopeAdmin      Scope = "admin" // teams and webhooks, and for an admin accounts and signing
)

// Scopes gives every scope.
func Scopes() []Scope {
	return []Scope{ScopeLinksRead, ScopeLinksWrite, ScopeStatsRead, ScopeReview, ScopeAudit, ScopeAdmin}
}

// ParseScopes checks a list of scopes, and returns it sorted and without repeats. It may be empty.
func ParseScopes(texts []string) ([]Scope, error) {
	var scopes []Scope
	for _, text := range texts {
		if !slices.Contains(Scopes(), Scope(text)) {
			return nil, InvalidValue("scopes", "may hold only "+joined(Scopes(), ", "))
		}
		scopes = append(scopes, Scope(text))
	}
	slices.Sort(scopes)
	return slices.Compact(scopes), nil
}

// KeyLimits narrow a key. The zero KeyLimits allow all that the account may do, for ever.
type KeyLimits struct {
	Scopes    []Scope   `json:"scopes,omitempty"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

func (l KeyLimits) unlimited() bool { return len(l.Scopes) == 0 && l.ExpiresAt.IsZero() }

func (l KeyLimits) allows(scope Scope) bool {
	return len(l.Scopes) == 0 || slices.Contains(l.Scopes, scope)
}

// Expired reports whether the key's time has run out.
func (l KeyLimits) Expired(now time.Time) bool {
	return !l.ExpiresAt.IsZero() && !now.Before(l.ExpiresAt)
}

// narrowerThan reports whether another key has a scope that this one lacks.
func (l KeyLimits) narrowerThan(other KeyLimits) bool {
	return slices.ContainsFunc(Scopes(), func(scope Scope) bool { return other.allows(scope) && !l.allows(scope) })
}

// MayMake refuses a key that would be wider or longer-lived than one with these limits.
func (l KeyLimits) MayMake(wanted KeyLimits) error {
	refuse := func(field, message string) error {
		return &Refusal{Kind: Forbidden, Cause: "key-too-wide", Field: field, Message: message}
	}
	outlives := wanted.ExpiresAt.IsZero() || wanted.ExpiresAt.After(l.ExpiresAt)
	switch {
	case l.narrowerThan(wanted):
		return refuse("scopes", "scopes must name some of those of the key that you are using: "+joined(l.Scopes, ", "))
	case !l.ExpiresAt.IsZero() && outlives:
		return refuse("expiresAt", "expiresAt must be given, and be no later than that of the key that you are using: "+
			l.ExpiresAt.Format(time.RFC3339))
	}
	return nil
}

// requireScope refuses a key that has none of the scopes.
func (c Caller) requireScope(scopes ...Scope) error {
	switch {
	case c.OnlyLink != "":
		return ErrManageKeyOnly
	case slices.ContainsFunc(scopes, c.Limits.allows):
		return nil
	}
	message := "this needs a key with the scope " + joined(scopes, " or ")
	return &Refusal{Kind: Forbidden, Cause: "scope-missing", Message: message}
}

func joined[T ~string](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, separator)
}
