package domain

import "fmt"

// An Allowance is how much an account has of what its tier limits in total.
type Allowance struct {
	Tier    Tier    `json:"tier"`
	Links   Portion `json:"links,omitzero"`
	Aliases Portion `json:"aliases,omitzero"`
}

// A Portion is how many of something an account has, and may have. A Limit of zero is no limit.
type Portion struct {
	Used  int `json:"used"`
	Limit int `json:"limit"`
}

func (p Portion) full() bool { return p.Limit > 0 && p.Used >= p.Limit }

// Take counts one more link, or refuses it. Waiting does not help with that refusal.
func (a *Allowance) Take(alias bool) error {
	switch {
	case a.Links.full():
		return a.reached(a.Links, "links")
	case alias && a.Aliases.full():
		return a.reached(a.Aliases, "aliases")
	}
	a.Links.Used++
	if alias {
		a.Aliases.Used++
	}
	return nil
}

func (a *Allowance) reached(portion Portion, what string) error {
	return &Refusal{
		Kind:    Forbidden,
		Cause:   "quota-reached",
		Message: fmt.Sprintf("the tier %s allows %d %s, and this account has them", a.Tier, portion.Limit, what),
	}
}
