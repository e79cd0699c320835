package cli

import (
	"context"
	"fmt"
	"strings"

	"linkledger/internal/app"
	"linkledger/internal/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. It holds secrets."`
	JSON bool   `name:"json" help:"Print JSON."`

	app.Settings `embed:""`
}

func (c *backupCommand) Run(ctx context.Context, term terminal) error {
	bar := stageBar{out: term.log}
	summary, err := app.Backup(ctx, c.Settings, c.Logger(term.log), c.File, bar.show)
	if bar.end(err); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(term.out, struct {
			backup.Summary
			File           string   `json:"file"`
			SaveSeparately []string `json:"saveSeparately"`
		}{summary, c.File, c.NotInBackup()})
	}
	fmt.Fprintf(term.out, "Wrote %s: %s. It holds secrets, so keep it private.\n", c.File, countsText(summary.Counts))
	fmt.Fprintf(term.out, "Save separately: %s.\n", strings.Join(c.NotInBackup(), "; "))
	return nil
}

func countsText(c backup.Counts) string {
	return fmt.Sprintf("%d events, %d side rows, %d clicks and %d daily totals", c.Events, c.Cursors+c.Rows, c.Clicks, c.Totals)
}
