package cli

import (
	"context"
	"fmt"
	"net/url"

	"linkledger/domain"
	"linkledger/wire"
)

type reportsCommand struct {
	connection `embed:""`

	List         listReportsCommand   `cmd:"" default:"withargs" help:"List reports by link, the longest waiting first."`
	File         fileReportCommand    `cmd:"" help:"Report a link. Needs no key."`
	Block        blockReportCommand   `cmd:"" help:"Block a reported link."`
	Dismiss      dismissReportCommand `cmd:"" help:"Dismiss a report. If it is a scanner's, this lifts its block."`
	EraseContact eraseContactCommand  `cmd:"" help:"Erase a reporter's contact for good."`
}

var reportTable = table[wire.Report]{
	heading: []string{"REPORT", "CODE", "STATUS", "FILED", "FROM", "REASON", "CONTACT"},
	row: func(report wire.Report) []string {
		return []string{
			string(report.ID), string(report.Code), string(report.Status), timeText(report.CreatedAt),
			string(report.Source), clip(report.Reason, 60), string(report.Contact),
		}
	},
}

type listReportsCommand struct {
	Status string `default:"open" placeholder:"STATUS" help:"open, blocked or dismissed (default ${default})."`
}

func (c *listReportsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/reports", url.Values{"status": {c.Status}}), noLimit, printReportCases)
}

// printReportCases gives a row to each report, and shows a link's destination beside its first.
func printReportCases(term terminal, cases wire.List[wire.ReportCase]) {
	rows := [][]string{append([]string{"DESTINATION"}, reportTable.heading...)}
	for _, reported := range cases.Items {
		destination := clip(orZero(reported.Link.URL), 50)
		for _, report := range reported.Reports {
			rows = append(rows, append([]string{destination}, reportTable.row(report)...))
			destination = ""
		}
	}
	if len(rows) == 1 {
		fmt.Fprintln(term.log, "No reports found.")
		return
	}
	printTable(term.out, rows)
}

type reportDecision struct {
	ID  string `arg:"" name:"report" help:"The report's ID."`
	All bool   `help:"Decide the link's other open reports too."`
}

func (d reportDecision) decide(ctx context.Context, api client, decision wire.DecideReport) error {
	decision.All = d.All
	return run(ctx, api, post("/reports/"+url.PathEscape(d.ID)+"/decision", decision), reportTable.printItem)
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

	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *dismissReportCommand) Run(ctx context.Context, api client) error {
	return c.decide(ctx, api, wire.DecideReport{Outcome: string(domain.ReportDismissed), Reason: c.Reason})
}

type eraseContactCommand struct {
	removal `embed:""`
}

func (c *eraseContactCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, remove("/reports/"+url.PathEscape(c.ID)+"/contact", c.Reason), reportTable.printItem)
}

// A removal names something to delete, and why.
type removal struct {
	ID     string `arg:"" name:"id" help:"Its ID."`
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}
