package cli

import (
	"context"
	"fmt"

	"linkledger/wire"
)

type fileReportCommand struct {
	Link     string `arg:"" help:"The short URL, or its code."`
	Reason   string `required:"" placeholder:"TEXT" help:"What is wrong with it."`
	Category string `placeholder:"CATEGORY" help:"phishing, malware, spam, illegal or other (the default)."`
	Contact  string `placeholder:"TEXT" help:"How to reach you. Only reviewers see it. An e-mail address may be sent the outcome."`
}

func (c *fileReportCommand) Run(ctx context.Context, api client) error {
	report := wire.FileReport{Link: c.Link, Reason: c.Reason, Category: c.Category, Contact: c.Contact}
	file := post("/reports", report)
	file.public = true
	return run(ctx, api, file, func(term terminal, receipt wire.Receipt) {
		fmt.Fprintln(term.out, receipt.ID)
		fmt.Fprintln(term.log, "The outcome will be at", receipt.URL)
	})
}
