package cli

import (
	"cmp"
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/wire"
)

type holdsCommand struct {
	connection `embed:""`

	List listHoldsCommand `cmd:"" default:"withargs" help:"List the holds on links and accounts, oldest first."`
}

var holdTable = table[wire.Hold]{
	plural:  "holds",
	heading: []string{"LINK", "ACCOUNT", "PLACED", "BY", "REASON"},
	row: func(hold wire.Hold) []string {
		return []string{
			string(hold.Code), accountText(hold.Account, hold.AccountName), timeText(hold.At),
			accountText(hold.By, hold.ByName), cmp.Or(clip(hold.Reason, 80), "(withheld from you)"),
		}
	},
}

// accountText gives an account's name with its ID. It is empty for no account.
func accountText(id domain.AccountID, name domain.AccountName) string {
	return actorText(wire.Actor{Actor: domain.Actor{Kind: domain.ActorAccount, ID: string(id)}, Name: name})
}

type listHoldsCommand struct{}

func (listHoldsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/holds", nil), noLimit, holdTable.printList)
}

// holdFlags are what placing or releasing a hold takes.
type holdFlags struct {
	Reason string `required:"" placeholder:"TEXT" help:"Why, as a note that the owner never sees."`
}

type holdLinkCommand struct {
	linkArgument `embed:""`
	holdFlags    `embed:""`
}

func (c *holdLinkCommand) Run(ctx context.Context, api client) error {
	return runOnLink(ctx, api, c.Code, post("/hold", wire.Reason{Reason: c.Reason}), printLink)
}

// heldAccountArgument names the account that a hold is on.
type heldAccountArgument struct {
	Account string `arg:"" help:"The account's name or ID."`
}

type holdAccountCommand struct {
	heldAccountArgument `embed:""`
	holdFlags           `embed:""`
}

func (c *holdAccountCommand) Run(ctx context.Context, api client) error {
	return runOnOwner(ctx, api, accountOnly, c.Account, post("/hold", wire.Reason{Reason: c.Reason}), printAccount)
}

type releaseFlags struct {
	holdFlags `embed:""`

	PlacedBy string `placeholder:"ACCOUNT" notempty:"" help:"Whose hold to release (default: your own or, for an admin, the only one)."`
}

func (f releaseFlags) call(ctx context.Context, api client) (call, error) {
	kind := accountOnly
	if f.PlacedBy == "me" {
		kind = anyOwner // This has the server give the ID, since only a path can say "me".
	}
	placedBy, err := api.ownerID(ctx, kind, f.PlacedBy)
	release := wire.ReleaseHold{Reason: f.Reason}
	if placedBy != "" {
		release.PlacedBy = new(domain.AccountID(placedBy))
	}
	return post("/release", release), err
}

func warnIfStillHeld(term terminal, isHeld bool) {
	if isHeld {
		fmt.Fprintln(term.log, "It is still on hold. `holds list` says by whom.")
	}
}

func withPlacedByHint(err error) error {
	if isProblem(err, domain.ErrHoldAmbiguous.Cause) {
		return fmt.Errorf("%w\nAdd --placed-by ACCOUNT", err)
	}
	return err
}

type releaseLinkCommand struct {
	linkArgument `embed:""`
	releaseFlags `embed:""`
}

func (c *releaseLinkCommand) Run(ctx context.Context, api client) error {
	release, err := c.call(ctx, api)
	if err != nil {
		return err
	}
	printReleased := func(term terminal, link wire.Link) {
		printLink(term, link)
		warnIfStillHeld(term, link.Held)
	}
	return withPlacedByHint(runOnLink(ctx, api, c.Code, release, printReleased))
}

type releaseAccountCommand struct {
	heldAccountArgument `embed:""`
	releaseFlags        `embed:""`
}

func (c *releaseAccountCommand) Run(ctx context.Context, api client) error {
	release, err := c.call(ctx, api)
	if err != nil {
		return err
	}
	printReleased := func(term terminal, account wire.Account) {
		printAccount(term, account)
		warnIfStillHeld(term, account.Held)
	}
	return withPlacedByHint(runOnOwner(ctx, api, accountOnly, c.Account, release, printReleased))
}
