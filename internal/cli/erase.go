package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"linkledger/domain"
	"linkledger/wire"
)

// erasureFlags are what every erasure takes.
type erasureFlags struct {
	Reason string `placeholder:"TEXT" help:"Why. It is public and stays, so it must not quote what is erased."`
	Yes    bool   `xor:"erasure" help:"Erase it for good. Without this, nothing is changed."`
	DryRun bool   `xor:"erasure" help:"Only show what would go and what would remain, and exit with 0."`
}

// showPreview prints what an erasure would do. It fails if the user has neither confirmed nor asked for a dry run.
func (f erasureFlags) showPreview(ctx context.Context, api client, ask call) (wire.ErasurePreview, error) {
	if f.Yes && f.Reason == "" {
		return wire.ErasurePreview{}, errors.New("an erasure needs --reason, which must not quote what is erased")
	}
	answer, err := api.send(ctx, ask)
	if err != nil {
		return wire.ErasurePreview{}, err
	}
	preview, err := decode[wire.ErasurePreview](answer)
	switch {
	case err != nil:
		return preview, err
	case !api.JSON:
		printErasurePreview(api.term.out, preview)
	case f.Yes:
		printErasurePreview(api.term.log, preview) // The only JSON is the answer to the erasure.
	default:
		err = printJSON(api.term.out, answer)
	}
	if err != nil || f.Yes || f.DryRun {
		return preview, err
	}
	return preview, notConfirmed(preview)
}

// notConfirmed says how to go on from a preview.
func notConfirmed(preview wire.ErasurePreview) error {
	if preview.Refusal != nil {
		return errors.New(plain(preview.Refusal.Detail))
	}
	flags := "--yes"
	if preview.Preview != "" {
		flags += " --preview " + plain(string(preview.Preview))
	}
	return fmt.Errorf("nothing was erased. An erasure cannot be undone; give a --reason and add %s to go ahead", flags)
}

type eraseLinkCommand struct {
	linkArgument `embed:""`
	erasureFlags `embed:""`

	KeepCurrent bool             `help:"Leave the link as it is now, and erase its past. Without this, it is purged too."`
	Preview     domain.PreviewID `placeholder:"ID" notempty:"" help:"Erase only if what would go is still what an earlier run showed (default: what this run shows)."`
}

func (c *eraseLinkCommand) Run(ctx context.Context, api client) error {
	path, err := linkPath(ctx, api, c.Code)
	if err != nil {
		return err
	}
	query := url.Values{"keepCurrent": {strconv.FormatBool(c.KeepCurrent)}}
	preview, err := c.showPreview(ctx, api, get(path+"/erasure", query))
	if err != nil || !c.Yes {
		return err
	}
	shown := cmp.Or(c.Preview, preview.Preview)
	erase := wire.EraseLink{Reason: c.Reason, KeepCurrent: c.KeepCurrent, Preview: &shown}
	err = run(ctx, api, post(path+"/erase", erase), func(term terminal, link wire.Link) {
		fmt.Fprint(term.out, "\nErased. The link is now:\n")
		printLink(term, link)
	})
	refusal, answered := errors.AsType[*wire.Problem](err)
	if err == nil || (answered && refusal.Status < http.StatusInternalServerError) {
		return err
	}
	// The erasure may have been made, and a new preview would then make the repeat another request.
	return fmt.Errorf("%w\nWhen you run it again, add --preview %s", err, plain(string(shown)))
}

type eraseReportCommand struct {
	erasureFlags `embed:""`

	ID string `arg:"" name:"report" help:"The report's ID."`
}

func (c *eraseReportCommand) Run(ctx context.Context, api client) error {
	path := "/reports/" + url.PathEscape(c.ID)
	if _, err := c.showPreview(ctx, api, get(path+"/erasure", nil)); err != nil || !c.Yes {
		return err
	}
	return run(ctx, api, post(path+"/erase", wire.Reason{Reason: c.Reason}), func(term terminal, report wire.Report) {
		fmt.Fprint(term.out, "\nErased. The report is now:\n")
		reportTable.printItem(term, report)
	})
}
