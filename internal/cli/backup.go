package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"linkledger/internal/app"
	"linkledger/internal/recovery/backup"
)

// standardStream is the file name that means standard output.
const standardStream = "-"

type backupCommand struct {
	File string `arg:"" help:"The file to write, or - for standard output. It holds secrets."`
	JSON bool   `name:"json" help:"Print JSON."`

	app.Settings `embed:""`
}

func (c *backupCommand) Run(ctx context.Context, term terminal) error {
	streaming := c.File == standardStream
	if streaming && term.outIsTerminal {
		return errors.New("a backup is not text, so it is not written to a terminal; name a file, or use a pipe")
	}
	var summary backup.Summary
	err := app.WithBackupSource(ctx, c.Settings, c.Logger(term.log), func(from backup.Source) (err error) {
		bar := stageBar{out: term.bars}
		var report backup.ProgressFunc
		if isTerminal(term.bars) {
			report = bar.show
		} else {
			fmt.Fprintln(term.log, "Writing the backup.") // A bar would garble a timer's journal.
		}
		if streaming {
			summary, err = backup.Write(ctx, term.file, from, time.Now(), report)
		} else {
			summary, err = backup.Save(ctx, c.File, from, time.Now(), report)
		}
		bar.end(err)
		return err
	})
	if err != nil {
		return err
	}
	if streaming {
		return c.printSummary(term.log, "standard output", summary)
	}
	return c.printSummary(term.out, c.File, summary)
}

func (c *backupCommand) printSummary(out io.Writer, target string, summary backup.Summary) error {
	if c.JSON {
		return printJSON(out, struct {
			backup.Summary
			File           string   `json:"file"`
			SaveSeparately []string `json:"saveSeparately"`
		}{summary, c.File, c.NotInBackup()})
	}
	fmt.Fprintf(out, "Wrote %s: %s. It holds secrets, so keep it private.\n", target, countsText(summary.Counts))
	fmt.Fprintf(out, "Save separately: %s.\n", strings.Join(c.NotInBackup(), "; "))
	return nil
}

func countsText(c backup.Counts) string {
	return fmt.Sprintf(
		"%d events, %d side rows, %d clicks and %d daily totals", c.Events, c.Cursors+c.Rows, c.Clicks, c.Totals,
	)
}
