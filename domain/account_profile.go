package domain

import (
	"regexp"
	"slices"
)

type (
	// An AccountID names an account for good.
	AccountID string
	// An AccountName is what people call an account. It need not be unique.
	AccountName string
	// A Tier is a class of account.
	Tier string
	// A KeyLabel says what a key is for.
	KeyLabel string
)

const (
	// AdminAccount is the account that every log starts with.
	AdminAccount AccountID = "admin"
	// DefaultTier is the tier of an account that names none.
	DefaultTier Tier = "standard"

	maxNameLength = 100
)

// A Profile is the part of an account that an admin sets.
type Profile struct {
	Name  AccountName `json:"name"`
	Roles []Role      `json:"roles"`
	Tier  Tier        `json:"tier"`
}

var (
	accountIDPattern = regexp.MustCompile(`^[a-z0-9]{1,32}$`)
	tierPattern      = regexp.MustCompile(`^[a-z0-9-]{1,32}$`)
)

// ParseAccountID reads the ID of an account that may exist.
func ParseAccountID(text string) (AccountID, bool) {
	return AccountID(text), accountIDPattern.MatchString(text)
}

// ParseAccountName checks an account's name.
func ParseAccountName(text string) (AccountName, error) {
	name, err := parseText[AccountName]("name", text, maxNameLength, oneLine)
	if err == nil && name == "" {
		return "", required("name")
	}
	return name, err
}

// ParseTier checks the name of a tier. An empty one is DefaultTier.
func ParseTier(text string) (Tier, error) {
	if text == "" {
		return DefaultTier, nil
	}
	if !tierPattern.MatchString(text) {
		return "", InvalidValue("tier", "must be 1 to 32 lower-case letters, digits or hyphens")
	}
	return Tier(text), nil
}

// CheckListed refuses a tier that has no quotas of its own, since it would quietly get those of DefaultTier.
func (t Tier) CheckListed(listed []Tier) error {
	known := slices.Compact(slices.Sorted(slices.Values(append([]Tier{DefaultTier}, listed...))))
	if !slices.Contains(known, t) {
		return InvalidValue("tier", "must be one of those that --tiers sets: "+joined(known, ", "))
	}
	return nil
}

// ParseKeyLabel checks a key's label. It may be empty.
func ParseKeyLabel(text string) (KeyLabel, error) {
	return parseText[KeyLabel]("label", text, maxNameLength, oneLine)
}
