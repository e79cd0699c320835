package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

type reportsCommand struct {
	client `embed:""`

	List         listReportsCommand   `cmd:"" default:"withargs" help:"List reports by link, the longest waiting first."`
	File         fileReportCommand    `cmd:"" help:"Report a link. Needs no key."`
	Block        blockReportCommand   `cmd:"" help:"Block a reported link."`
	Dismiss      dismissReportCommand `cmd:"" help:"Dismiss a report. If it is a scanner's, this lifts its block."`
	EraseContact eraseContactCommand  `cmd:"" help:"Erase a reporter's contact for good."`
}

type report struct {
	ID, Code, Status, Source, Reason, Contact string
	CreatedAt                                 time.Time
}

var reportHeading = []string{"REPORT", "CODE", "STATUS", "FILED", "FROM", "REASON", "CONTACT"}

func (r report) rows() [][]string {
	return [][]string{{r.ID, r.Code, r.Status, timeText(r.CreatedAt), r.Source, clip(r.Reason, 60), r.Contact}}
}

type listReportsCommand struct {
	Status string `default:"open" placeholder:"STATUS" help:"open, blocked or dismissed (default ${default})."`
}

func (c *listReportsCommand) Run(ctx context.Context, term terminal, reports *reportsCommand) error {
	type reportedLink struct {
		Link    link
		Reports []report
	}
	heading := append([]string{"DESTINATION"}, reportHeading...)
	return runList(
		ctx,
		reports.client,
		term,
		"/reports",
		url.Values{"status": {c.Status}},
		heading,
		func(found reportedLink) (rows [][]string) {
			destination := clip(found.Link.URL, 50)
			for _, r := range found.Reports {
				rows, destination = append(rows, append([]string{destination}, r.rows()[0]...)), ""
			}
			return rows
		},
	)
}

type fileReportCommand struct {
	Link    string `arg:"" help:"The short URL, or its code."`
	Reason  string `required:"" placeholder:"TEXT" help:"What is wrong with it."`
	Contact string `placeholder:"TEXT" help:"How to reach you. Only reviewers see it."`
}

func (c *fileReportCommand) Run(ctx context.Context, term terminal, reports *reportsCommand) error {
	file := call{
		method: http.MethodPost,
		path:   "/reports",
		body:   fields{"link": c.Link, "reason": c.Reason, "contact": c.Contact},
		public: true,
	}
	return run(ctx, reports.client, term, file, func(term terminal, filed report) { fmt.Fprintln(term.out, filed.ID) })
}

type reportDecision struct {
	ID  string `arg:"" name:"report" help:"The report's ID."`
	All bool   `help:"Decide the link's other open reports too."`
}

func (d reportDecision) decide(ctx context.Context, term terminal, c client, outcome string, body fields) error {
	body["outcome"], body["all"] = outcome, d.All
	return run(
		ctx,
		c,
		term,
		call{method: http.MethodPost, path: "/reports/" + url.PathEscape(d.ID) + "/decision", body: body},
		printRow(reportHeading, report.rows),
	)
}

type blockReportCommand struct {
	reportDecision `embed:""`
	blockFlags     `embed:""`
}

func (c *blockReportCommand) Run(ctx context.Context, term terminal, reports *reportsCommand) error {
	return c.decide(ctx, term, reports.client, "blocked", c.fields())
}

type dismissReportCommand struct {
	reportDecision `embed:""`

	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *dismissReportCommand) Run(ctx context.Context, term terminal, reports *reportsCommand) error {
	return c.decide(ctx, term, reports.client, "dismissed", fields{"reason": c.Reason})
}

type eraseContactCommand struct {
	removal `embed:""`
}

func (c *eraseContactCommand) Run(ctx context.Context, term terminal, reports *reportsCommand) error {
	return run(ctx, reports.client, term, c.call("/reports/", "/contact"), printRow(reportHeading, report.rows))
}

// A removal names something to delete, and why.
type removal struct {
	ID     string `arg:"" name:"id" help:"Its ID."`
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (r removal) call(before, after string) call {
	return call{
		method: http.MethodDelete,
		path:   before + url.PathEscape(r.ID) + after,
		body:   fields{"reason": r.Reason},
	}
}
