// Package importer takes the rows of a file to a server, in batches, and accounts for every one.
// The CLI gives it a server over HTTP, and the console the one that it runs in.
package importer

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/linkfile"
)

const (
	batchRows = 1000
	// batchBytes keeps a request under the API's limit, even if JSON escapes every character.
	batchBytes = 2 << 20
)

// An Answer is a server's word on one link.
type Answer struct {
	Status   int
	Code     domain.Code
	ShortURL string
	URL      domain.Destination
	Problem  *problem.Problem
}

// A Server imports links. Its errors are problems, unless it could not be reached.
type Server interface {
	Import(ctx context.Context, options commands.ImportOptions, links []commands.ImportLink) ([]Answer, error)
	Allowance(ctx context.Context) (domain.Allowance, error)
	// Caller gives the account that is importing.
	Caller(ctx context.Context) (Account, error)
	HasAccount(ctx context.Context, id domain.AccountID) (bool, error)
	// Visit gives what a visitor would get, and counts no click.
	Visit(ctx context.Context, code domain.Code) (status int, location string, err error)
}

// A Mode is what a Job does.
type Mode string

// The modes. Only Import changes anything.
const (
	Import Mode = "import"
	DryRun Mode = "dry-run"
	Verify Mode = "verify"
)

// An Outcome is what became of a row.
type Outcome string

// The outcomes. A dry run has WouldCreate in place of Created, and the last two are those of Verify.
const (
	Created     Outcome = "created"
	WouldCreate Outcome = "would-create"
	Existing    Outcome = "existing"
	Refused     Outcome = "refused"
	Verified    Outcome = "verified"
	Failed      Outcome = "failed"
)

// A Result is one row's.
type Result struct {
	Line     int     `json:"line"`
	Outcome  Outcome `json:"outcome"`
	Code     string  `json:"code,omitempty"`
	ShortURL string  `json:"-"`
	URL      string  `json:"-"`
	Reason   string  `json:"reason,omitempty"`
}

// A Job is one pass over a file.
type Job struct {
	File   *linkfile.File
	Server Server
	Mode   Mode
	// OwnerMap places the links of owners that the file names. Owner, unless empty, gets all the rest.
	OwnerMap OwnerMap
	Owner    domain.AccountID
	// Report is given each row's result, in the file's order.
	Report func(Result)
	// Waiting is told why, and for how long, nothing will happen.
	Waiting func(why string, wait time.Duration)

	// owners is what settleOwners decided.
	owners OwnerMap
	// rehearsal is set in a dry run.
	rehearsal *rehearsal
}

// Run stops early only if the file or the server fails. The summary then covers the rows that were finished.
func (j Job) Run(ctx context.Context) (Summary, error) {
	summary := Summary{Mode: j.Mode, Format: j.File.Format, Rows: j.File.Total, Skipped: j.File.Skipped}
	var err error
	if j.owners, err = j.settleOwners(ctx); err != nil {
		return summary, err
	}
	if j.Mode == DryRun {
		if j.rehearsal, err = j.rehearse(ctx); err != nil {
			return summary, err
		}
	}
	var batch []linkfile.Row
	size := 0
	for row, err := range j.File.Rows() {
		if err != nil {
			return summary, fmt.Errorf("read the file: %w", err)
		}
		if batch, size = append(batch, row), size+sizeOf(row); len(batch) == batchRows || size >= batchBytes {
			if err := j.process(ctx, batch, &summary); err != nil {
				return summary, err
			}
			batch, size = batch[:0], 0
		}
	}
	err = j.process(ctx, batch, &summary)
	return summary, err
}

func sizeOf(row linkfile.Row) int {
	size := len(row.Code) + len(row.URL) + len(row.Title)
	for _, tag := range row.Tags {
		size += len(tag) + 1
	}
	for _, block := range row.Blocks {
		size += len(block.Reason) + len(block.Ground) + 8
	}
	return size
}

func (j Job) process(ctx context.Context, rows []linkfile.Row, summary *Summary) error {
	answers, err := j.send(ctx, rows)
	if err != nil {
		return err
	}
	results := make([]Result, len(rows))
	for i, row := range rows {
		results[i] = judge(row, answers[i])
	}
	if j.rehearsal != nil {
		j.rehearsal.amend(rows, results)
	}
	if j.Mode == Verify {
		if err := j.verify(ctx, rows, answers, results); err != nil {
			return err
		}
	}
	for i, result := range results {
		summary.add(rows[i], result.Outcome)
		if j.Mode == DryRun && result.Outcome == Created {
			result.Outcome = WouldCreate
		}
		j.Report(result)
	}
	return nil
}

func judge(row linkfile.Row, answer Answer) Result {
	switch {
	case row.Refusal != "":
		return refusalOf(row, row.Refusal)
	case answer.Problem != nil:
		return refusalOf(row, answer.Problem.Detail)
	}
	result := Result{
		Line:     row.Line,
		Outcome:  Created,
		Code:     string(answer.Code),
		ShortURL: answer.ShortURL,
		URL:      row.URL,
	}
	if answer.Status == http.StatusOK {
		result.Outcome = Existing
	}
	return result
}

func refusalOf(row linkfile.Row, reason string) Result {
	return Result{Line: row.Line, Outcome: Refused, Code: row.Code, URL: row.URL, Reason: reason}
}

func (j Job) inputOf(row linkfile.Row) commands.ImportLink {
	input := commands.ImportLink{
		Code:      row.Code,
		URL:       row.URL,
		Title:     row.Title,
		Tags:      row.Tags,
		CreatedAt: row.CreatedAt,
		ExpiresAt: row.ExpiresAt,
		Clicks:    row.Clicks,
		Permanent: row.Permanent,
		Disabled:  row.Disabled,
		Protected: row.Protected,
		Deleted:   row.Deleted,
		Purged:    row.Purged,
		Owner:     j.ownerOf(row),
	}
	for _, restriction := range row.Restrictions {
		input.Restrictions = append(input.Restrictions, string(restriction))
	}
	if row.Code == "" {
		input.Occurrence = row.Earlier
	}
	for _, block := range row.Blocks {
		input.Blocks = append(input.Blocks, commands.ImportBlock(block))
	}
	return input
}
