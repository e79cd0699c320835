package cli

import (
	"context"
	"fmt"

	"linkledger/internal/app"
)

type clicksCommand struct {
	app.Settings `embed:""`

	Forget forgetClicksCommand `cmd:"" help:"Stop marking statistics stale for the clicks in a store that is no longer used."`
}

type forgetClicksCommand struct{}

func (forgetClicksCommand) Run(ctx context.Context, term terminal, parent *clicksCommand) error {
	forgotten, err := app.ForgetOtherClickStore(ctx, parent.Settings, parent.Logger(term.log))
	switch {
	case err != nil:
		return err
	case forgotten == "":
		fmt.Fprintln(term.out, "No other store is known to hold clicks.")
	default:
		fmt.Fprintf(term.out, "Statistics now go without the clicks in %s. None was deleted.\n", forgotten)
	}
	return nil
}
