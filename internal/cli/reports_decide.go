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

type reportDecision struct {
	Target   string           `arg:"" name:"report" help:"A report's ID; or a link's code or short URL, for all its open reports."`
	All      bool             `help:"Decide the link's other open reports too."`
	Through  domain.ReportID  `placeholder:"REPORT" help:"The newest report that you saw. Later ones stay open."`
	Revision *domain.Revision `placeholder:"N" help:"The link's revision that you saw. Needed if its destination has changed since the report."`
}

type blockReportCommand struct {
	reportDecision `embed:""`
	blockFlags     `embed:""`
}

func (c *blockReportCommand) Run(ctx context.Context, api client) error {
	return c.decide(ctx, api, wire.DecideReport{
		Outcome: string(domain.ReportBlocked), Reason: c.Reason, Ground: &c.Ground, Note: &c.Note,
	})
}

type dismissReportCommand struct {
	reportDecision `embed:""`

	Reason string  `placeholder:"TEXT" help:"Why, for the log."`
	Note   *string `placeholder:"TEXT" help:"A note for other reviewers."`
}

func (c *dismissReportCommand) Run(ctx context.Context, api client) error {
	dismissal := wire.DecideReport{Outcome: string(domain.ReportDismissed), Reason: c.Reason, Note: c.Note}
	return c.decide(ctx, api, dismissal)
}

func (d reportDecision) decide(ctx context.Context, api client, decision wire.DecideReport) error {
	report, isWholeCase, err := findReport(ctx, api, d.Target)
	if err != nil {
		return err
	}
	decision.All = d.All || isWholeCase
	decision.Through = d.Through
	// Unless its user says what they saw, the command relies on the link still being as it was reported.
	decision.Revision = cmp.Or(d.Revision, report.LinkRevision)
	answer, err := api.sendOnce(ctx, post("/reports/"+string(report.ID)+"/decision", decision))
	if err != nil {
		return withRevisionAdvice(err, report)
	}
	decided, err := decode[wire.Report](answer)
	if err != nil {
		return err
	}
	if err := show(api.term, api.JSON, answer, reportTable.printItem); err != nil {
		return err
	}
	stillOpen := "the server could not tell how many are"
	if decided.StillOpen != nil {
		stillOpen = strconv.Itoa(*decided.StillOpen)
	}
	summary := fmt.Sprintf("Reports on %s: %d decided, %s still open",
		decided.Code, wire.OrZero(decided.Decided), stillOpen)
	if decision.All && (decided.StillOpen == nil || *decided.StillOpen > 0) {
		return fmt.Errorf("%s. The decision stands; see the rest with `reports --link=%s`", summary, decided.Code)
	}
	fmt.Fprintln(api.term.log, summary+".")
	return nil
}

// withRevisionAdvice says how to go on after a decision was refused because its link had changed.
func withRevisionAdvice(err error, report wire.Report) error {
	refusal, refused := errors.AsType[*wire.Problem](err)
	if !refused || refusal.Status != http.StatusConflict || refusal.Field != "revision" {
		return err
	}
	return fmt.Errorf("%w\nIt was reported as %s\nTo decide on the link as it is now, give its revision in "+
		"--revision. To block it wherever it leads, use `links block`", err, reportedDestinations(report))
}

// findReport gives the report with an ID, or else the oldest open one on the link that the text names.
func findReport(ctx context.Context, api client, target string) (report wire.Report, isWholeCase bool, err error) {
	if id, mayBeID := domain.ParseReportID(target); mayBeID {
		report, err = fetch[wire.Report](ctx, api, get("/reports/"+string(id), nil))
		if !isNotFound(err) {
			return report, false, err
		}
	}
	path, err := linkPath(ctx, api, target)
	if err != nil {
		return report, false, err
	}
	open, err := fetch[wire.List[wire.Report]](ctx, api, get(path+"/reports", url.Values{"limit": {"1"}}))
	switch {
	case isNotFound(err):
		return report, false, fmt.Errorf("there is no such report or link: %s", target)
	case err != nil:
		return report, false, fmt.Errorf("%w\nTo block a link without finding its reports, use `links block`", err)
	case len(open.Items) == 0:
		return report, false, fmt.Errorf("no report on %s is open. To see who decided them, "+
			"use `reports --link=%[1]s --status blocked` or `dismissed`; to block it anyway, `links block`", target)
	}
	return open.Items[0], true, nil
}

func isNotFound(err error) bool {
	refusal, refused := errors.AsType[*wire.Problem](err)
	return refused && refusal.Status == http.StatusNotFound
}
