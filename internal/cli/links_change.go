package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"linkledger/domain"
	"linkledger/wire"
)

// A changeLinkCommand takes only a reason. Its name says which change it is.
type changeLinkCommand struct {
	linkArgument `embed:""`

	Reason string `placeholder:"TEXT" help:"Why, for the history."`
}

func (c *changeLinkCommand) Run(ctx context.Context, api client, parsed *kong.Context) error {
	change := post("/"+parsed.Selected().Name, wire.Reason{Reason: c.Reason})
	if parsed.Selected().Name == "delete" {
		change = remove("", c.Reason)
	}
	return runOnLink(ctx, api, c.Code, change, printLink)
}

type purgeLinkCommand struct {
	changeLinkCommand `embed:""`

	Yes bool `help:"Confirm that the link is to be ended for good."`
}

func (c *purgeLinkCommand) Run(ctx context.Context, api client) error {
	if !c.Yes {
		return errors.New("a purge cannot be undone, and the name can never be used again; " +
			"add --yes to go ahead, or use `links delete`")
	}
	printPurged := func(term terminal, link wire.Link) {
		printLink(term, link)
		if link.Status != domain.StatusPurged {
			fmt.Fprintln(term.log, "The link is deleted, but cannot be purged yet. Try again later.")
		}
	}
	return runOnLink(ctx, api, c.Code, post("/purge", wire.Reason{Reason: c.Reason}), printPurged)
}

type editLinkCommand struct {
	changeLinkCommand `embed:""`

	URL     *string  `name:"url" placeholder:"URL" help:"A new destination."`
	Expires *string  `placeholder:"WHEN" help:"An RFC 3339 time, a length of time such as 30d, or never."`
	Title   *string  `placeholder:"TEXT" help:"A new title; an empty one clears it."`
	Tags    []string `name:"tag" placeholder:"TAG" help:"The new tags; --tag= clears them."`

	ExternalID *string `name:"external-id" placeholder:"ID" help:"Your own name for it; an empty one clears it."`

	behaviourFlags `embed:""`
	Clear          []string `enum:"starts,max-visits,password,fallback,targets,forward-query" placeholder:"PART" help:"Remove any of ${enum}."`
}

func (c *editLinkCommand) Run(ctx context.Context, api client) error {
	changes, err := c.changes(api.term, c.Clear)
	if err != nil {
		return err
	}
	changes.URL = optional(c.URL)
	changes.Title = optional(c.Title)
	changes.ExternalID = optional(c.ExternalID)
	changes.Tags = optionalList(c.Tags)
	if c.Expires != nil {
		expiry, err := parseExpiry(*c.Expires)
		if err != nil {
			return err
		}
		changes.ExpiresAt = wire.Set(expiry)
	}
	if changes.IsEmpty() {
		return errors.New("nothing to change: pass --url, --expires, --title, --tag or another flag that --help lists")
	}
	return runOnLink(ctx, api, c.Code, patch("", wire.EditLink{LinkChanges: changes, Reason: c.Reason}), printLink)
}

type transferLinkCommand struct {
	changeLinkCommand `embed:""`

	To string `required:"" placeholder:"OWNER" help:"The team or account that gets it."`
}

func (c *transferLinkCommand) Run(ctx context.Context, api client) error {
	heir, err := api.ownerID(ctx, heirOnly, c.To)
	if err != nil {
		return err
	}
	return runOnLink(ctx, api, c.Code, post("/transfer", wire.Transfer{To: heir, Reason: c.Reason}), printLink)
}

type blockLinkCommand struct {
	linkArgument `embed:""`
	blockFlags   `embed:""`
}

// blockFlags are what every way of blocking takes.
type blockFlags struct {
	Reason string `required:"" placeholder:"TEXT" help:"Why, shown to every visitor."`
	Note   string `placeholder:"TEXT" help:"A note that the owner never sees."`
	Ground string `default:"policy" enum:"policy,law" placeholder:"GROUND" help:"policy or law (default ${default})."`
}

func (c *blockLinkCommand) Run(ctx context.Context, api client) error {
	block := wire.BlockLink{Reason: c.Reason, Note: c.Note, Ground: c.Ground}
	return runOnLink(ctx, api, c.Code, post("/block", block), printLink)
}

type unblockLinkCommand struct {
	linkArgument `embed:""`

	Reason  string          `required:"" placeholder:"TEXT" help:"Why, for the history."`
	BlockID *domain.BlockID `name:"block-id" xor:"blocks" placeholder:"ID" help:"The block to lift, if the link has several."`
	All     bool            `xor:"blocks" help:"Lift every block."`
}

func (c *unblockLinkCommand) Run(ctx context.Context, api client) error {
	unblock := wire.UnblockLink{Reason: c.Reason, BlockID: c.BlockID, All: c.All}
	err := runOnLink(ctx, api, c.Code, post("/unblock", unblock), printLink)
	refusal, refused := errors.AsType[*wire.Problem](err)
	if refused && refusal.Type == wire.ProblemTypePrefix+string(domain.ErrBlockAmbiguous.Cause) {
		return fmt.Errorf("%w\nAdd --block-id ID, or --all", err)
	}
	return err
}
