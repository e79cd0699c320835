package cli

import (
	"context"
	"fmt"
	"os"

	"linkledger/internal/app"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/backup"
)

type restoreCommand struct {
	File       string `arg:"" help:"A file that backup wrote."`
	OnlyClicks bool   `help:"Add only the clicks to the click store, and leave the log alone." xor:"mode"`
	TakeOver   bool   `help:"Use read models that are in use, and recover from them what the backup lacks." xor:"mode"`
	JSON       bool   `name:"json" help:"Print JSON."`

	app.Settings `embed:""`
}

func (c *restoreCommand) Run(ctx context.Context, term terminal) error {
	info, err := os.Stat(c.File)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s must be a plain file, because it is read twice", c.File)
	}
	content, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // It is only read.
	keys, err := c.Keyring()
	if err != nil {
		return err
	}
	bar := stageBar{out: term.bars}
	file, err := backup.Check(ctx, content, info.Size(), keys, bar.show)
	bar.end(err)
	if err != nil {
		return fmt.Errorf("nothing was restored from %s: %w", c.File, err)
	}
	if c.OnlyClicks {
		return c.restoreClicks(ctx, term, file)
	}
	return c.restoreAll(ctx, term, file)
}

func (c *restoreCommand) restoreAll(ctx context.Context, term terminal, file *backup.File) error {
	bar := stageBar{out: term.bars}
	list := repairList{term: term, asJSON: c.JSON}
	request := backup.RestoreRequest{File: file, TakeOver: c.TakeOver, Progress: bar.show, List: list.show}
	restored, err := app.Restore(ctx, c.Settings, c.Logger(term.log), request)
	bar.end(err)
	if err != nil {
		return err
	}
	warning := fmt.Sprintf("Whatever happened after %s is gone: later links no longer work and their aliases can be "+
		"taken again, later blocks are lifted, keys revoked later work again, later holds are released, "+
		"and whatever was erased later is back.",
		timeText(file.Time))
	if c.TakeOver {
		warning = fmt.Sprintf("What happened after %s is back only as far as it is listed, "+
			"and reports and contacts erased later are back.", timeText(file.Time))
	}
	fmt.Fprintln(term.log, "Warning:", warning)
	if c.JSON {
		err = printJSON(term.out, struct {
			backup.Summary
			backup.Restored
			Repairs        []recovery.Repair `json:"mended,omitempty"`
			WebhooksPaused bool              `json:"webhooksPaused"`
			Warning        string            `json:"warning"`
		}{file.Summary, restored, list.repairs, true, warning})
	} else {
		fmt.Fprintf(term.out, "Restored %s. The new epoch is %s.\n", countsText(file.Counts), restored.NewEpoch)
		fmt.Fprintf(term.out, "The next %d generated codes are skipped, in case they were issued after the backup.\n",
			restored.SkippedIDs)
		fmt.Fprintf(term.out, "Before you serve, put back %s. A drill goes without it, so that it signs nothing.\n",
			c.NotInBackup()[0])
		fmt.Fprintln(term.out,
			"Webhooks and mail are paused. Unless this is a drill, run `linkledger webhooks resume` once it serves.")
	}
	if err != nil || !c.TakeOver {
		return err
	}
	return rebuildAll(ctx, term, c.Settings)
}

func (c *restoreCommand) restoreClicks(ctx context.Context, term terminal, file *backup.File) error {
	bar := stageBar{out: term.bars}
	err := app.RestoreClicks(ctx, c.Settings, c.Logger(term.log), file, bar.show)
	bar.end(err)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(term.out, struct {
			Clicks int64 `json:"clicks"`
			Totals int64 `json:"totals"`
		}{file.Clicks, file.Totals})
	}
	fmt.Fprintf(term.out, "Restored %d clicks and %d daily totals.\n", file.Clicks, file.Totals)
	return nil
}
