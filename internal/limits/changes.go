package limits

import (
	"context"

	"linkledger/domain"
)

// ChangeRates are the rates of a Changes.
type ChangeRates struct {
	// Account is for all of one account's changes, and Link for its changes to one link.
	Account, Link Rate
	SignIns       Rate
}

// Changes bounds how fast an account can add to the log, other than by making links. Admins are not limited.
type Changes struct {
	rates    ChangeRates
	accounts counter[domain.AccountID]
	links    counter[domain.Code]
	signIns  counter[domain.AccountID]
}

// Changes makes the limits. Processes share their counts.
func (l *Limiter) Changes(rates ChangeRates) *Changes {
	return &Changes{
		rates:    rates,
		accounts: newCounter[domain.AccountID]("changes", l.shared),
		links:    newCounter[domain.Code]("link-changes", l.shared),
		signIns:  newCounter[domain.AccountID]("sign-ins", l.shared),
	}
}

// TakeLinkChange counts one change to a link, and refuses it if it is past the link's rate or the account's.
func (c *Changes) TakeLinkChange(ctx context.Context, caller domain.Caller, code domain.Code) error {
	if caller.Has(domain.RoleAdmin) {
		return nil
	}
	// A script that keeps trying while one limit refuses it must not use up the other.
	if wait := c.accounts.wait(caller.Sender()); wait > 0 {
		return c.accounts.refusal(c.rates.Account, wait)
	}
	if wait := c.links.take(ctx, code, c.rates.Link); wait > 0 {
		return c.links.refusal(c.rates.Link, wait)
	}
	return c.TakeChange(ctx, caller)
}

// TakeChangeTo counts one change to an account or a team. One caller's changes to one of them have a link's rate.
func (c *Changes) TakeChangeTo(ctx context.Context, caller domain.Caller, subject domain.OwnerID) error {
	// No code holds a slash, so this is no link's count.
	return c.TakeLinkChange(ctx, caller, domain.Code(caller.Account)+"/"+domain.Code(subject))
}

// TakeChange counts one change, and refuses it if it is past the account's rate.
func (c *Changes) TakeChange(ctx context.Context, caller domain.Caller) error {
	return takeUnlessAdmin(ctx, c.accounts, caller, c.rates.Account)
}

// TakeSignIn counts one sign-in to the console, and refuses it if it is past the account's rate.
func (c *Changes) TakeSignIn(ctx context.Context, caller domain.Caller) error {
	return takeUnlessAdmin(ctx, c.signIns, caller, c.rates.SignIns)
}

func takeUnlessAdmin(ctx context.Context, counts counter[domain.AccountID], caller domain.Caller, rate Rate) error {
	if caller.Has(domain.RoleAdmin) {
		return nil
	}
	return counts.refusal(rate, counts.take(ctx, caller.Sender(), rate))
}
