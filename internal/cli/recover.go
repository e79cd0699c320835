package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/internal/app"
	"linkledger/internal/recovery"
)

// cannotKnow is what no read model can give back.
const cannotKnow = "What no read model saw cannot be known, so check for links, blocks, suspensions and revoked keys " +
	"from just before the loss, and revoke such keys again. Lost rules, webhooks, reports, appeals, sweeps, notes, " +
	"sign-outs and idempotency keys are not brought back."

type recoverCommand struct {
	Reason string `required:"" placeholder:"TEXT" help:"What happened, for the log and its auditors."`
	Force  bool   `help:"Go on though no store shows a rewind, or the dashboard is lost too."`
	JSON   bool   `name:"json" help:"Print JSON."`

	app.Settings `embed:""`
}

func (c *recoverCommand) Run(ctx context.Context, term terminal) error {
	list := repairList{term: term, asJSON: c.JSON}
	request := recovery.Request{Reason: c.Reason, Force: c.Force, List: list.show}
	recovered, err := app.Recover(ctx, c.Settings, c.Logger(term.log), request)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(term.out, struct {
			recovery.Recovered
			Repairs    []recovery.Repair `json:"mended"`
			CannotKnow string            `json:"cannotKnow"`
		}{recovered, list.repairs, cannotKnow})
	} else {
		fmt.Fprintf(term.out, "The break is recorded, and the new epoch is %s.\n", recovered.NewEpoch)
		fmt.Fprintf(
			term.out, "The next %d generated codes are skipped, in case they were issued.\n", recovered.SkippedIDs,
		)
	}
	if err != nil {
		return err
	}
	return rebuildAll(ctx, term, c.Settings)
}

// rebuildAll builds every read model for a new epoch.
func rebuildAll(ctx context.Context, term terminal, settings app.Settings) error {
	// The command's own result has been printed, so what follows is progress and goes to the log.
	progress := term
	progress.out = term.log
	err := app.WithProjections(ctx, settings, settings.Logger(term.log), func(all []app.Projection) error {
		for _, projection := range all {
			if err := rebuild(ctx, progress, projection, false); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("the log is whole and can be served, and a worker will fill the read models; but: %w", err)
	}
	return nil
}

// A repairList shows what a recovery did. With --json it is also kept for the one result.
type repairList struct {
	term    terminal
	asJSON  bool
	repairs []recovery.Repair
}

// show fails if the list cannot be written, since the destinations in it will soon be nowhere else.
func (l *repairList) show(repairs []recovery.Repair) error {
	l.repairs = append([]recovery.Repair{}, repairs...)
	out := l.term.out
	if l.asJSON {
		// The JSON result is printed only once the read models have been discarded. If the command failed before
		// then, the list would be lost, so it goes to the log now as well.
		out = l.term.log
	}
	var text strings.Builder
	printRepairs(&text, repairs)
	fmt.Fprintln(&text, cannotKnow)
	_, err := io.WriteString(out, text.String())
	return err
}

func printRepairs(out io.Writer, repairs []recovery.Repair) {
	if len(repairs) == 0 {
		fmt.Fprintln(out, "The read models know of no link or account that the log lacks.")
		return
	}
	rows := [][]string{{"LINK OR ACCOUNT", "OUTCOME", "LOST DESTINATION"}}
	var remedies []domain.Remedy
	for _, item := range repairs {
		name := string(item.Code.Path())
		if on := item.Code.ShortDomain(); on != domain.DefaultShortDomain {
			name += " on " + string(on)
		}
		if item.Account != "" {
			name = "account " + string(item.Account)
		}
		if item.Team != "" {
			name = "team " + string(item.Team)
		}
		if item.ShortDomain != "" {
			name = "short domain " + string(item.ShortDomain)
		}
		remedies = append(remedies, item.Remedies...)
		rows = append(rows, []string{name, join(item.Remedies, ", "), string(item.LostURL)})
		for _, target := range item.LostTargets {
			rows = append(rows, []string{"", "  target: " + target.When.String(), string(target.URL)})
		}
		if item.LostFallbackURL != "" {
			rows = append(rows, []string{"", "  fallback", string(item.LostFallbackURL)})
		}
	}
	printTable(out, rows)
	fmt.Fprintln(out)
	slices.Sort(remedies)
	for _, remedy := range slices.Compact(remedies) {
		fmt.Fprintf(out, "%s: %s\n", remedy, explainRemedy(remedy))
	}
}

func explainRemedy(remedy domain.Remedy) string {
	switch remedy {
	case domain.RemedyBroughtBack:
		return "the log had lost it, and has it again under the same name, without its history."
	case domain.RemedyNameRetired:
		return "no store knows its destination. It is purged, so that nobody else gets its name."
	case domain.RemedyBlockedAgain:
		return "the log had lost a block, which stands again."
	case domain.RemedyDestinationDiffers:
		return "it is disabled. Set the right destination with `links edit`, and then enable it."
	case domain.RemedyClosedAgain:
		return "it is disabled, deleted, purged or given its stricter start, expiry or limit again."
	case domain.RemedyRestrictedAgain:
		return "its keys are revoked, its roles or teams removed, or it is suspended or deactivated again. " +
			"A short domain is closed again to those that it had been closed to."
	case domain.RemedyHeldAgain:
		return "the log had lost a hold, which stands again without its reason."
	case domain.RemedyErasedAgain:
		return "the log had lost its erasure, which is made again."
	case domain.RemedyErasureLost:
		return "what was erased from its past is back, and stays, since it is on hold. Erase it again once it is not."
	case domain.RemedyPasswordLost:
		return "no read model holds its password, so nobody gets through until its owner sets one again."
	case domain.RemedyHostsRestored:
		return "the log had lost some of its hosts, which serve its links again."
	case domain.RemedyHostTaken:
		return "a host that it had has since been registered for another short domain, and serves that one's links."
	case domain.RemedyIgnoreCaseRestored:
		return "it ignores case again."
	case domain.RemedyOwnerRestored:
		return "it has its last owner again, and remembers who else owned or changed it."
	case domain.RemedyKeysLost:
		return "some of its keys no longer work; add new ones. If no admin has one, serve with LINKLEDGER_ADMIN_KEY."
	default:
		return "changes such as a title, an appeal or a lifted block are lost, and must be made again."
	}
}
