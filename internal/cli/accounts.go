package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type accountsCommand struct {
	client `embed:""`

	List      listAccountsCommand  `cmd:"" default:"1" help:"List accounts."`
	Show      showAccountCommand   `cmd:"" help:"Show an account and its keys."`
	Create    createAccountCommand `cmd:"" help:"Open an account, and print its first key."`
	Edit      editAccountCommand   `cmd:"" help:"Change an account's name, roles or tier."`
	AddKey    addKeyCommand        `cmd:"" help:"Give an account another key."`
	RevokeKey revokeKeyCommand     `cmd:"" help:"End a key."`
	Suspend   judgeAccountCommand  `cmd:"" help:"Let an account only read and appeal. Needs --reason."`
	Reinstate judgeAccountCommand  `cmd:"" help:"End a suspension."`
}

type account struct {
	ID, Name, Tier, Key, SuspensionReason string
	Roles                                 []string
	CreatedAt                             time.Time
	Keys                                  []struct {
		ID, Label            string
		CreatedAt, RevokedAt time.Time
	}
}

// accountChange names the account that a command changes, and why.
type accountChange struct {
	ID     string `arg:"" name:"account" help:"The account's ID, or me."`
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func accountPath(id string) string { return "/accounts/" + url.PathEscape(id) }

func printAccount(term terminal, a account) {
	rows := [][]string{
		{"ID", a.ID},
		{"Name", a.Name},
		{"Roles", strings.Join(a.Roles, ", ")},
		{"Tier", a.Tier},
		{"Created", timeText(a.CreatedAt)},
	}
	if a.SuspensionReason != "" {
		rows = append(rows, []string{"Suspended", a.SuspensionReason})
	}
	if a.Key != "" {
		printTable(term.out, append(rows, []string{"Key", a.Key}))
		fmt.Fprintln(term.log, "The key is shown only this once.")
		return
	}
	printTable(term.out, rows)
	if len(a.Keys) > 0 {
		rows = [][]string{{}, {"KEY ID", "CREATED", "REVOKED", "LABEL"}}
		for _, key := range a.Keys {
			rows = append(rows, []string{key.ID, timeText(key.CreatedAt), timeText(key.RevokedAt), key.Label})
		}
		printTable(term.out, rows)
	}
}

type listAccountsCommand struct{}

func (*listAccountsCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	heading := []string{"ID", "NAME", "ROLES", "TIER", "KEYS", "CREATED", "SUSPENDED"}
	return runList(ctx, accounts.client, term, "/accounts", url.Values{}, heading, func(a account) [][]string {
		usable := 0
		for _, key := range a.Keys {
			if key.RevokedAt.IsZero() {
				usable++
			}
		}
		return [][]string{
			{
				a.ID,
				a.Name,
				strings.Join(a.Roles, ", "),
				a.Tier,
				strconv.Itoa(usable),
				timeText(a.CreatedAt),
				clip(a.SuspensionReason, 30),
			},
		}
	})
}

type showAccountCommand struct {
	ID string `arg:"" name:"account" default:"me" help:"The account's ID (default: your own)."`
}

func (c *showAccountCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	return run(ctx, accounts.client, term, call{method: http.MethodGet, path: accountPath(c.ID)}, printAccount)
}

type createAccountCommand struct {
	Name   string   `arg:"" help:"What people call the account."`
	Roles  []string `name:"role" aliases:"roles" default:"owner" placeholder:"ROLE" help:"owner, reviewer, auditor, analyst or admin; repeat it, or use commas (default ${default})."`
	Tier   string   `placeholder:"TIER" help:"The account's tier (default standard)."`
	Reason string   `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *createAccountCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	body := fields{"name": c.Name, "roles": c.Roles, "tier": c.Tier, "reason": c.Reason}
	return run(ctx, accounts.client, term, call{method: http.MethodPost, path: "/accounts", body: body}, printAccount)
}

type editAccountCommand struct {
	accountChange `embed:""`

	Name  *string   `placeholder:"NAME" help:"A new name."`
	Roles *[]string `name:"role" aliases:"roles" placeholder:"ROLE" help:"The new roles, in place of the old."`
	Tier  *string   `placeholder:"TIER" help:"A new tier."`
}

func (c *editAccountCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	body := fields{}
	setIfGiven(body, "name", c.Name)
	setIfGiven(body, "roles", c.Roles)
	setIfGiven(body, "tier", c.Tier)
	if len(body) == 0 {
		return errors.New("nothing to change: pass --name, --role or --tier")
	}
	body["reason"] = c.Reason
	return run(
		ctx, accounts.client, term, call{method: http.MethodPatch, path: accountPath(c.ID), body: body}, printAccount,
	)
}

type addKeyCommand struct {
	accountChange `embed:""`

	Label string `placeholder:"TEXT" help:"What the key is for."`
}

func (c *addKeyCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	add := call{
		method: http.MethodPost,
		path:   accountPath(c.ID) + "/keys",
		body:   fields{"label": c.Label, "reason": c.Reason},
	}
	return run(ctx, accounts.client, term, add, func(term terminal, added struct{ ID, Key string }) {
		fmt.Fprintln(term.out, added.Key)
		fmt.Fprintf(term.log, "The key is shown only this once. Its ID is %s.\n", added.ID)
	})
}

type revokeKeyCommand struct {
	accountChange `embed:""`

	KeyID string `arg:"" name:"key-id" help:"The key's ID, from accounts show."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, term terminal, accounts *accountsCommand) error {
	revoke := call{
		method: http.MethodDelete,
		path:   accountPath(c.ID) + "/keys/" + url.PathEscape(c.KeyID),
		body:   fields{"reason": c.Reason},
	}
	return run(ctx, accounts.client, term, revoke, printAccount)
}

// A judgeAccountCommand suspends or reinstates; its name says which.
type judgeAccountCommand struct {
	accountChange `embed:""`
}

func (c *judgeAccountCommand) Run(
	ctx context.Context, term terminal, accounts *accountsCommand, parsed *kong.Context,
) error {
	judge := call{
		method: http.MethodPost,
		path:   accountPath(c.ID) + "/" + parsed.Selected().Name,
		body:   fields{"reason": c.Reason},
	}
	return run(ctx, accounts.client, term, judge, printAccount)
}
