package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"linkledger/wire"
)

type reportsCommand struct {
	connection `embed:""`

	List         listReportsCommand   `cmd:"" default:"withargs" help:"List reports by link, the longest waiting first."`
	File         fileReportCommand    `cmd:"" help:"Report a link. Needs no key."`
	Block        blockReportCommand   `cmd:"" help:"Block a reported link."`
	Dismiss      dismissReportCommand `cmd:"" help:"Dismiss a report. If it is a scanner's, this lifts its block."`
	EraseContact eraseContactCommand  `cmd:"" help:"Erase a reporter's contact for good."`
	Erase        eraseReportCommand   `cmd:"" help:"Erase a reporter's statement and contact for good, as an admin."`
}

var reportTable = table[wire.Report]{
	heading: []string{"REPORT", "CODE", "STATUS", "FILED", "FROM", "CATEGORY", "REASON", "CONTACT", "DECIDED", "NOTE"},
	row: func(report wire.Report) []string {
		return []string{
			string(report.ID), string(report.Code), string(report.Status), timeText(report.CreatedAt),
			string(report.Source), string(report.Category), cmp.Or(clip(report.Reason, 60), erased),
			string(report.Contact), decisionText(report), clip(report.Note, 60),
		}
	},
}

type listReportsCommand struct {
	Status string `default:"open" placeholder:"STATUS" help:"open, blocked or dismissed (default ${default})."`
	Link   string `placeholder:"LINK" help:"List every report on one link, by its code or short URL."`
}

func (c *listReportsCommand) Run(ctx context.Context, api client) error {
	list := get("/reports", url.Values{"status": {c.Status}})
	if c.Link == "" {
		return runList(ctx, api, list, noLimit, printReportCases)
	}
	path, err := linkPath(ctx, api, c.Link)
	if err != nil {
		return err
	}
	list.path = path + list.path
	return runList(ctx, api, list, noLimit, printLinkReports)
}

func decisionText(report wire.Report) string {
	if report.DecidedAt == nil {
		return ""
	}
	return timeText(*report.DecidedAt) + " by " + cmp.Or(string(report.DecidedByName), string(report.DecidedBy))
}

func printLinkReports(term terminal, reports wire.List[wire.Report]) {
	rows := [][]string{append(slices.Clone(reportTable.heading), "REPORTED AS")}
	for _, report := range reports.Items {
		rows = append(rows, append(reportTable.row(report), reportedDestinations(report)))
	}
	printReportRows(term, rows)
}

// printReportCases gives a row to each report, and shows a link's destinations beside its first. It never shortens a
// destination, since the part that was changed may be its end.
func printReportCases(term terminal, cases wire.List[wire.ReportCase]) {
	rows := [][]string{append(slices.Clone(reportTable.heading), "DESTINATION")}
	linkColumn := slices.Index(reportTable.heading, "CODE")
	rows[0][linkColumn] = "LINK"
	for _, reported := range cases.Items {
		current := join(destinationsOf(reported.Link), " ")
		for i, report := range reported.Reports {
			var destination string
			switch then := reportedDestinations(report); {
			case i > 0 && then == reportedDestinations(reported.Reports[i-1]):
			case reported.Link.Erased:
				destination = erased
			case then == current:
				destination = current
			default:
				destination = fmt.Sprintf("reported as %s but at revision %d it is %s",
					cmp.Or(then, erased), reported.Link.Revision, cmp.Or(current, "purged"))
			}
			row := append(reportTable.row(report), destination)
			row[linkColumn] = reported.Link.ShortURL
			rows = append(rows, row)
		}
		if reported.ReportCount > len(reported.Reports) {
			// A code is safe to paste into a shell. A wide path, which its owner chose, may not be.
			fmt.Fprintf(term.log, "%s has %d reports, of which %d are listed. Add --link=%s to list them all.\n",
				reported.Link.ShortURL, reported.ReportCount, len(reported.Reports), reported.Code)
		}
	}
	printReportRows(term, rows)
}

func printReportRows(term terminal, rows [][]string) {
	if len(rows) == 1 {
		fmt.Fprintln(term.log, "No reports found.")
		return
	}
	printTable(term.out, rows)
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
