package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"linkledger/wire"
)

type transparencyCommand struct {
	connection `embed:""`

	From string `placeholder:"DATE" help:"The first day, or an RFC 3339 time (default: from the start)."`
	To   string `placeholder:"DATE" help:"The last day, or an RFC 3339 time (default: until now)."`
	TZ   string `name:"tz" placeholder:"ZONE" help:"The zone in which days are cut, such as Europe/Berlin (default UTC)."`
	CSV  bool   `name:"csv" help:"Print CSV, with a row for each figure."`
}

func (c *transparencyCommand) Run(ctx context.Context, api client) error {
	if c.CSV && api.JSON {
		return errors.New("give --csv or --json, not both")
	}
	ask := get("/transparency", url.Values{"from": {c.From}, "to": {c.To}, "tz": {c.TZ}})
	ask.staleWarning = errors.New("the figures are behind the log, so they may be low")
	if !c.CSV {
		return run(ctx, api, ask, printTransparency)
	}
	// A file keeps no warning, so it must be right.
	ask.mustBeCurrent = true
	return run(ctx, api, ask, func(term terminal, figures wire.Transparency) {
		_, _ = term.out.Write(figures.CSV()) // Main reports lost output.
	})
}

func printTransparency(term terminal, figures wire.Transparency) {
	rows := [][]string{
		{"From", cmp.Or(timeText(wire.OrZero(figures.From)), "the start")},
		{"Until", cmp.Or(timeText(wire.OrZero(figures.To)), "now")},
		{},
	}
	for _, figure := range figures.Figures() {
		rows = append(rows, []string{figure.Name, cmp.Or(figure.Value, "-")})
	}
	printTable(term.out, rows)
}
