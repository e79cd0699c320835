package cli

import (
	"context"
	"errors"
	"net/url"
	"os"
)

type qrCommand struct {
	linkArgument `embed:""`

	Format string `default:"png" enum:"png,svg" placeholder:"png|svg" help:"The kind of image (default ${default})."`
	Size   string `placeholder:"PIXELS" help:"Its width and height, from 64 to 2048 (default: large enough for print)."`
	Output string `short:"o" placeholder:"FILE" notempty:"" help:"Where to save it (default: standard output)."`
}

func (c *qrCommand) Run(ctx context.Context, api client) error {
	if c.Output == "" && c.Format == "png" && api.term.outIsTerminal {
		return errors.New("a PNG cannot be shown here; pass --output FILE")
	}
	api.JSON = false // A refusal must not end up in the file.
	path, err := linkPath(ctx, api, c.Code)
	if err != nil {
		return err
	}
	download := get(path+"/qr", url.Values{"format": {c.Format}, "size": {c.Size}})
	download.wantsImage = true
	image, err := api.send(ctx, download)
	if err != nil {
		return err
	}
	if c.Output != "" {
		return os.WriteFile(c.Output, image, 0o666) //nolint:gosec // It is for print, and the umask applies.
	}
	_, err = api.term.file.Write(image)
	return err
}
