package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"linkledger/wire"
)

type accountsCommand struct {
	connection `embed:""`

	List      listAccountsCommand  `cmd:"" default:"withargs" help:"List accounts."`
	Show      showAccountCommand   `cmd:"" help:"Show an account and its keys."`
	Create    createAccountCommand `cmd:"" help:"Open an account, and print its first key."`
	Edit      editAccountCommand   `cmd:"" help:"Change an account's name, roles, tier or e-mail address."`
	AddKey    addKeyCommand        `cmd:"" help:"Give yourself, or as an admin anyone, another key."`
	RevokeKey revokeKeyCommand     `cmd:"" help:"End a key."`
	Suspend   standingCommand      `cmd:"" help:"Let an account only read and appeal. Needs --reason."`
	Reinstate standingCommand      `cmd:"" help:"End a suspension."`

	Hold    holdAccountCommand    `cmd:"" help:"Keep an account's links from being purged or erased, as a reviewer."`
	Release releaseAccountCommand `cmd:"" help:"End a hold on an account."`

	Deactivate deactivateCommand      `cmd:"" help:"End all of an account's access, and with --to give its links away. Needs --reason."`
	Reactivate standingCommand        `cmd:"" help:"Let a deactivated account sign in, and be given keys, again."`
	Transfer   transferAccountCommand `cmd:"" help:"Give all of an account's links to another owner. Needs --reason."`
}

// accountChange names the account that a command changes, and why.
type accountChange struct {
	Account string `arg:"" help:"The account's name or ID, or me."`
	Reason  string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c accountChange) send(ctx context.Context, api client, change call) error {
	return runOnOwner(ctx, api, accountOnly, c.Account, change, printAccount)
}

func accountPath(id string) string { return "/accounts/" + url.PathEscape(id) }

func printAccount(term terminal, account wire.Account) {
	rows := [][]string{
		{"ID", string(account.ID)},
		{"Name", string(account.Name)},
		{"Roles", join(account.Roles, ", ")},
		{"Tier", string(account.Tier)},
		{"Created", timeText(account.CreatedAt)},
	}
	if email := wire.OrZero(account.Email); email != "" {
		rows = append(rows, []string{"E-mail", string(email)})
	}
	if account.SuspensionReason != "" {
		rows = append(rows, []string{"Suspended", string(account.SuspensionReason)})
	}
	if account.Deactivated {
		rows = append(rows, []string{"Deactivated", string(account.DeactivationReason)})
	}
	if account.Held {
		rows = append(rows, []string{"On hold", "yes, so its links cannot be purged or erased"})
	}
	if account.SignedInAt != nil {
		rows = append(rows, []string{"Last single sign-on", timeText(*account.SignedInAt)})
	}
	for _, team := range account.Teams.Teams() {
		rows = append(rows, []string{"Team", fmt.Sprintf("%s (%s)", team, account.Teams[team])})
	}
	if transfer := account.Transfer; transfer != nil && transfer.FinishedAt == nil {
		rows = append(rows, []string{"Links", "still being given to " + string(transfer.To)})
	} else if transfer != nil {
		given := fmt.Sprintf("given to %s, %s", transfer.To, timeText(*transfer.FinishedAt))
		rows = append(rows, []string{"Links", given})
	}
	if account.Key != "" {
		printTable(term.out, append(rows, []string{"Key", string(account.Key)}))
		fmt.Fprintln(term.log, "The key is shown only this once.")
		return
	}
	printTable(term.out, rows)
	if len(account.Keys) > 0 {
		fmt.Fprintln(term.out)
		keyTable.print(term.out, account.Keys...)
	}
}

var accountTable = table[wire.Account]{
	plural:  "accounts",
	heading: []string{"ID", "NAME", "ROLES", "TIER", "KEYS", "CREATED", "SUSPENDED", "DEACTIVATED"},
	row: func(account wire.Account) []string {
		usableKeys := 0
		for _, key := range account.Keys {
			if key.RevokedAt == nil && (key.ExpiresAt == nil || key.ExpiresAt.After(time.Now())) {
				usableKeys++
			}
		}
		return []string{
			string(account.ID), string(account.Name), join(account.Roles, ", "), string(account.Tier),
			strconv.Itoa(usableKeys), timeText(account.CreatedAt), clip(account.SuspensionReason, 30),
			clip(account.DeactivationReason, 30),
		}
	},
}

type listAccountsCommand struct {
	Search string `short:"q" placeholder:"TEXT" help:"Only those with this in their names."`
}

func (c *listAccountsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/accounts", url.Values{"q": {c.Search}}), noLimit, accountTable.printList)
}

type showAccountCommand struct {
	Account string `arg:"" default:"me" help:"The account's name or ID (default: your own)."`
}

func (c *showAccountCommand) Run(ctx context.Context, api client) error {
	return runOnOwner(ctx, api, accountOnly, c.Account, get("", nil), printAccount)
}

type createAccountCommand struct {
	Name   string   `arg:"" help:"What people call the account."`
	Roles  []string `name:"role" aliases:"roles" default:"owner" placeholder:"ROLE" help:"owner, reviewer, auditor, analyst or admin; repeat it, or use commas (default ${default})."`
	Tier   string   `placeholder:"TIER" help:"The account's tier (default standard)."`
	Email  string   `placeholder:"ADDRESS" help:"Where its notices are mailed."`
	Reason string   `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *createAccountCommand) Run(ctx context.Context, api client) error {
	create := wire.CreateAccount{Name: c.Name, Roles: c.Roles, Tier: c.Tier, Email: c.Email, Reason: c.Reason}
	return run(ctx, api, post("/accounts", create), printAccount)
}

type editAccountCommand struct {
	accountChange `embed:""`

	Name  *string  `placeholder:"NAME" help:"A new name."`
	Roles []string `name:"role" aliases:"roles" placeholder:"ROLE" help:"The new roles, in place of the old."`
	Tier  *string  `placeholder:"TIER" help:"A new tier."`
	Email *string  `placeholder:"ADDRESS" help:"A new e-mail address; an empty one removes it."`
}

func (c *editAccountCommand) Run(ctx context.Context, api client) error {
	if c.Name == nil && c.Roles == nil && c.Tier == nil && c.Email == nil {
		return errors.New("nothing to change: pass --name, --role, --tier or --email")
	}
	edit := wire.EditAccount{
		Name:   optional(c.Name),
		Roles:  optionalList(c.Roles),
		Tier:   optional(c.Tier),
		Email:  optional(c.Email),
		Reason: c.Reason,
	}
	return c.send(ctx, api, patch("", edit))
}

// A standingCommand takes only a reason. Its name says which change it is.
type standingCommand struct {
	accountChange `embed:""`
}

func (c *standingCommand) Run(ctx context.Context, api client, parsed *kong.Context) error {
	return c.send(ctx, api, post("/"+parsed.Selected().Name, wire.Reason{Reason: c.Reason}))
}

type deactivateCommand struct {
	accountChange `embed:""`

	To string `placeholder:"OWNER" notempty:"" help:"The account or team that gets its links (default: it keeps them)."`
}

func (c *deactivateCommand) Run(ctx context.Context, api client) error {
	heir, err := api.ownerID(ctx, heirOnly, c.To)
	if err != nil {
		return err
	}
	return c.send(ctx, api, post("/deactivate", wire.Deactivate{Reason: c.Reason, To: heir}))
}

type transferAccountCommand struct {
	accountChange `embed:""`

	To string `required:"" placeholder:"OWNER" help:"The account or team that gets them."`
}

func (c *transferAccountCommand) Run(ctx context.Context, api client) error {
	heir, err := api.ownerID(ctx, heirOnly, c.To)
	if err != nil {
		return err
	}
	return c.send(ctx, api, post("/transfer", wire.Transfer{To: heir, Reason: c.Reason}))
}
