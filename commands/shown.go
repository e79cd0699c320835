package commands

import (
	"context"

	"linkledger/domain"
)

// Shown judges whether what a person was shown still holds. A command asks it about the very state that
// it decided on, just before it records a change, so nothing can get in between. A command that
// is refused, changes nothing, or repeats an earlier request does not ask.
type Shown interface {
	CheckLink(link domain.Link) error
	CheckAccount(account domain.Account) error
	CheckRule(rule domain.Rule) error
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
