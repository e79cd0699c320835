package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/schollz/progressbar/v3"

	"linkledger/internal/app"
	"linkledger/internal/recovery/reconcile"
	"linkledger/wire"
)

type reconcileCommand struct {
	app.Settings `embed:""`

	JSON bool `name:"json" help:"Print JSON."`
}

func (c *reconcileCommand) Run(ctx context.Context, term terminal) error {
	const unknownTotal = -1 // The log does not know how many links it has.
	bar := newBar(term.bars, unknownTotal, progressbar.OptionSetDescription("Checking links"),
		progressbar.OptionShowCount(), progressbar.OptionSetSpinnerChangeInterval(0))
	results, err := app.Reconcile(ctx, c.Settings, c.Logger(term.log), func(links int) { _ = bar.Add(links) })
	fmt.Fprintln(term.log)
	if err != nil {
		return err
	}
	var problems []error
	for _, result := range results {
		if result.Problem != "" {
			problems = append(problems, fmt.Errorf("%s is %s: %s", result.Name, result.Verdict, result.Problem))
		}
		if len(result.Differences) > 0 {
			differs := fmt.Errorf("%s differs from the log; run `linkledger projections rebuild %[1]s`", result.Name)
			problems = append(problems, differs)
		}
	}
	if c.JSON {
		problems = append(problems, printJSON(term.out, wire.List[reconcile.Result]{Items: results}))
	} else {
		printReconciled(term.out, results)
	}
	return errors.Join(problems...)
}

func printReconciled(out io.Writer, results []reconcile.Result) {
	rows := [][]string{{"LINK", "MODEL", "DIFFERENCE", "FIELDS", "COLUMNS"}}
	for _, result := range results {
		for _, d := range result.Differences {
			rows = append(rows, []string{
				string(d.Code), result.Name, string(d.Kind), join(d.Fields, ","), join(d.Columns, ","),
			})
		}
	}
	if len(rows) > 1 {
		printTable(out, rows)
		fmt.Fprintln(out)
	}
	for _, result := range results {
		if result.Problem != "" {
			fmt.Fprintf(out, "%s is %s, so it was not fully compared.\n", result.Name, result.Verdict)
		} else {
			fmt.Fprintf(out, "%s %s: %d compared, %d different.\n",
				result.Name, result.Verdict, result.Compared, len(result.Differences))
		}
	}
}
