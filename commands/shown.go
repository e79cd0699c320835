package commands

import (
	"context"

	"linkledger/domain"
)

// Shown checks that what a person saw on a page is still true, so that a stale form changes nothing. A command calls it
// with the state that it decided on, just before it appends, so no other change can get in between. A command that is
// refused, changes nothing, or repeats an earlier request does not call it.
type Shown interface {
	CheckLink(link domain.Link) error
	CheckAccount(account domain.Account) error
	CheckRule(rule domain.Rule) error
	CheckShortDomain(shortDomain domain.ShortDomain) error
	CheckWebhook(hook domain.Webhook) error
}

// IfShown makes every command that is given the context depend on what its caller was shown.
func IfShown(ctx context.Context, shown Shown) context.Context {
	return context.WithValue(ctx, shownContextKey{}, shown)
}

type shownContextKey struct{}

func shownOf(ctx context.Context) Shown {
	if shown, given := ctx.Value(shownContextKey{}).(Shown); given {
		return shown
	}
	return nothingShown{}
}

type nothingShown struct{}

func (nothingShown) CheckLink(domain.Link) error       { return nil }
func (nothingShown) CheckAccount(domain.Account) error { return nil }
func (nothingShown) CheckRule(domain.Rule) error       { return nil }

func (nothingShown) CheckShortDomain(domain.ShortDomain) error { return nil }
func (nothingShown) CheckWebhook(domain.Webhook) error         { return nil }
