package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"github.com/alecthomas/kong"

	"linkledger/wire"
)

type accountsCommand struct {
	connection `embed:""`

	List      listAccountsCommand  `cmd:"" default:"1" help:"List accounts."`
	Show      showAccountCommand   `cmd:"" help:"Show an account and its keys."`
	Create    createAccountCommand `cmd:"" help:"Open an account, and print its first key."`
	Edit      editAccountCommand   `cmd:"" help:"Change an account's name, roles, tier or e-mail address."`
	AddKey    addKeyCommand        `cmd:"" help:"Give an account another key."`
	RevokeKey revokeKeyCommand     `cmd:"" help:"End a key."`
	Suspend   suspensionCommand    `cmd:"" help:"Let an account only read and appeal. Needs --reason."`
	Reinstate suspensionCommand    `cmd:"" help:"End a suspension."`
}

// accountChange names the account that a command changes, and why.
type accountChange struct {
	ID     string `arg:"" name:"account" help:"The account's ID, or me."`
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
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
	if email := orZero(account.Email); email != "" {
		rows = append(rows, []string{"E-mail", string(email)})
	}
	if account.SuspensionReason != "" {
		rows = append(rows, []string{"Suspended", string(account.SuspensionReason)})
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

var keyTable = table[wire.Key]{
	heading: []string{"KEY ID", "CREATED", "REVOKED", "LABEL"},
	row: func(key wire.Key) []string {
		return []string{string(key.ID), timeText(key.CreatedAt), timeText(orZero(key.RevokedAt)), string(key.Label)}
	},
}

var accountTable = table[wire.Account]{
	plural:  "accounts",
	heading: []string{"ID", "NAME", "ROLES", "TIER", "KEYS", "CREATED", "SUSPENDED"},
	row: func(account wire.Account) []string {
		usableKeys := 0
		for _, key := range account.Keys {
			if key.RevokedAt == nil {
				usableKeys++
			}
		}
		return []string{
			string(account.ID), string(account.Name), join(account.Roles, ", "), string(account.Tier),
			strconv.Itoa(usableKeys), timeText(account.CreatedAt), clip(account.SuspensionReason, 30),
		}
	},
}

type listAccountsCommand struct{}

func (*listAccountsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/accounts", nil), noLimit, accountTable.printList)
}

type showAccountCommand struct {
	ID string `arg:"" name:"account" default:"me" help:"The account's ID (default: your own)."`
}

func (c *showAccountCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, get(accountPath(c.ID), nil), printAccount)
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
	return run(ctx, api, patch(accountPath(c.ID), edit), printAccount)
}

type addKeyCommand struct {
	accountChange `embed:""`

	Label string `placeholder:"TEXT" help:"What the key is for."`
}

func (c *addKeyCommand) Run(ctx context.Context, api client) error {
	add := post(accountPath(c.ID)+"/keys", wire.AddKey{Label: c.Label, Reason: c.Reason})
	return run(ctx, api, add, func(term terminal, added wire.AddedKey) {
		fmt.Fprintln(term.out, string(added.Key))
		fmt.Fprintf(term.log, "The key is shown only this once. Its ID is %s.\n", added.ID)
	})
}

type revokeKeyCommand struct {
	accountChange `embed:""`

	KeyID string `arg:"" name:"key-id" help:"The key's ID, from accounts show."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, remove(accountPath(c.ID)+"/keys/"+url.PathEscape(c.KeyID), c.Reason), printAccount)
}

// A suspensionCommand suspends or reinstates; its name says which.
type suspensionCommand struct {
	accountChange `embed:""`
}

func (c *suspensionCommand) Run(ctx context.Context, api client, parsed *kong.Context) error {
	path := accountPath(c.ID) + "/" + parsed.Selected().Name
	return run(ctx, api, post(path, wire.Reason{Reason: c.Reason}), printAccount)
}
