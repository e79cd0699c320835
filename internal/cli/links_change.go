package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/alecthomas/kong"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// A changeLinkCommand takes only a reason. Its name says which change it is.
type changeLinkCommand struct {
	linkArgument `embed:""`

	Reason string `placeholder:"TEXT" help:"Why, for the history."`
}

func (c *changeLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand, parsed *kong.Context) error {
	path, err := c.path(ctx, term, links.client)
	if err != nil {
		return err
	}
	change := call{method: http.MethodPost, path: path + "/" + parsed.Selected().Name, body: fields{"reason": c.Reason}}
	if parsed.Selected().Name == "delete" {
		change.method, change.path = http.MethodDelete, path
	}
	return run(ctx, links.client, term, change, printLink)
}

type purgeLinkCommand struct {
	changeLinkCommand `embed:""`

	Yes bool `help:"Confirm that the link is to be ended for good."`
}

func (c *purgeLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand, parsed *kong.Context) error {
	if !c.Yes {
		return errors.New(
			"a purge cannot be undone, and the name can never be used again; add --yes to go ahead, or use `links delete`",
		)
	}
	return c.changeLinkCommand.Run(ctx, term, links, parsed)
}

type editLinkCommand struct {
	changeLinkCommand `embed:""`

	URL     *string   `name:"url" placeholder:"URL" help:"A new destination."`
	Expires *string   `placeholder:"WHEN" help:"An RFC 3339 time, a length of time such as 30d, or never."`
	Title   *string   `placeholder:"TEXT" help:"A new title; an empty one clears it."`
	Tags    *[]string `name:"tag" placeholder:"TAG" help:"The new tags; --tag= clears them."`
}

func (c *editLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand) error {
	body := fields{}
	setIfGiven(body, "url", c.URL)
	setIfGiven(body, "title", c.Title)
	setIfGiven(body, "tags", c.Tags)
	if c.Expires != nil {
		expiry, err := parseExpiry(*c.Expires)
		if err != nil {
			return err
		}
		body["expiresAt"] = expiry
	}
	if len(body) == 0 {
		return errors.New("nothing to change: pass --url, --expires, --title or --tag")
	}
	body["reason"] = c.Reason
	path, err := c.path(ctx, term, links.client)
	if err != nil {
		return err
	}
	return run(ctx, links.client, term, call{method: http.MethodPatch, path: path, body: body}, printLink)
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

func (b blockFlags) fields() fields {
	return fields{"reason": b.Reason, "note": b.Note, "ground": b.Ground}
}

func (c *blockLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand) error {
	path, err := c.path(ctx, term, links.client)
	if err != nil {
		return err
	}
	return run(
		ctx, links.client, term, call{method: http.MethodPost, path: path + "/block", body: c.fields()}, printLink,
	)
}

type unblockLinkCommand struct {
	linkArgument `embed:""`

	Reason  string  `required:"" placeholder:"TEXT" help:"Why, for the history."`
	BlockID *string `name:"block-id" xor:"blocks" placeholder:"ID" help:"The block to lift, if the link has several."`
	All     bool    `xor:"blocks" help:"Lift every block."`
}

func (c *unblockLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand) error {
	path, err := c.path(ctx, term, links.client)
	if err != nil {
		return err
	}
	body := fields{"reason": c.Reason, "blockId": c.BlockID, "all": c.All}
	err = run(ctx, links.client, term, call{method: http.MethodPost, path: path + "/unblock", body: body}, printLink)
	refusal, refused := errors.AsType[*problem.Problem](err)
	if refused && strings.HasSuffix(refusal.Type, ":"+string(domain.ErrBlockAmbiguous.Cause)) {
		return fmt.Errorf("%w\nAdd --block-id ID, or --all", err)
	}
	return err
}
