// Package importer is the import job. It takes the rows of a file to a server, in batches, and accounts for
// every one. The CLI gives it a server over HTTP, and the console the one that it runs in.
package importer

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
	"linkledger/wire"
)

const (
	batchRows = 1000
	// batchBytes keeps a request under the API's limit, even if JSON escapes every character.
	batchBytes = 2 << 20
)

// A Mode is what a Job does.
type Mode string

// The modes. Only Import changes anything.
const (
	Import Mode = "import"
	DryRun Mode = "dry-run"
	Verify Mode = "verify"
)

// ModeOf gives the mode that the user's choices ask for.
func ModeOf(dryRun, verify bool) Mode {
	switch {
	case verify:
		return Verify
	case dryRun:
		return DryRun
	}
	return Import
}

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

// A Result says what became of one row.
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
	// AcceptsRisk is the user's yes, which the import of a file with a Risk needs.
	AcceptsRisk bool
	// OwnerMap places the links of owners that the file names. Owner, unless empty, gets all the rest.
	OwnerMap OwnerMap
	Owner    domain.OwnerID
	// Report is given each row's result, in the file's order.
	Report func(Result)
	// Waiting, unless nil, is told of each pause before a request is repeated.
	Waiting func(cause error, pause time.Duration)

	// owners is what resolveOwners decided.
	owners OwnerMap
	dryRun *dryRun
}

// An item is one row on its way through a job.
type item struct {
	linkfile.Row
	answer wire.ImportResult
	result Result
}

// Run stops early only if the file or the server fails. The summary then covers the rows that were finished.
func (j Job) Run(ctx context.Context) (summary Summary, err error) {
	summary = Summary{Mode: j.Mode, Format: j.File.Format, Rows: j.File.Total, Skipped: j.File.Skipped}
	if j.Mode == Import && j.File.Risk != "" && !j.AcceptsRisk {
		return summary, &domain.Refusal{
			Kind: domain.Invalid, Cause: "import-unconfirmed", Field: "yes",
			Message: "nothing was imported: " + j.File.Risk + ". Add a password column or, to accept that, pass --yes",
		}
	}
	if j.owners, err = j.resolveOwners(ctx); err != nil {
		return summary, err
	}
	if j.Mode == DryRun {
		allowance, err := retry(ctx, j.newRetryPolicy(), j.Server.Allowance)
		if err != nil {
			return summary, err
		}
		j.dryRun = &dryRun{allowance: allowance, refused: map[place]int{}}
	}
	batch, size := make([]*item, 0, batchRows), 0
	for row, err := range j.File.Rows() {
		if err != nil {
			return summary, fmt.Errorf("read the file: %w", err)
		}
		batch = append(batch, &item{Row: row})
		size += sizeOf(row)
		if len(batch) < batchRows && size < batchBytes {
			continue
		}
		if err := j.process(ctx, batch, &summary); err != nil {
			return summary, err
		}
		batch, size = batch[:0], 0
	}
	err = j.process(ctx, batch, &summary)
	return summary, err
}

// sizeOf estimates the bytes that a row adds to a request. Tags, targets and blocks count for more than their size,
// since the API also limits how many values a request holds.
func sizeOf(row linkfile.Row) int {
	size := len(row.ShortDomain) + len(row.Code) + len(row.URL) + len(row.FallbackURL) + len(row.Title)
	for _, target := range row.Targets {
		size += len(target.URL) + 320
	}
	for _, tag := range row.Tags {
		size += len(tag) + 32
	}
	for _, block := range row.Blocks {
		size += len(block.Reason) + len(block.Ground) + 192
	}
	return size
}

func (j Job) process(ctx context.Context, batch []*item, summary *Summary) error {
	if err := j.send(ctx, batch); err != nil {
		return err
	}
	for _, i := range batch {
		i.result = i.resultOfAnswer()
	}
	switch j.Mode {
	case DryRun:
		j.dryRun.correct(batch)
	case Verify:
		if err := j.verify(ctx, batch); err != nil {
			return err
		}
	}
	for _, i := range batch {
		summary.add(i)
		j.Report(i.result)
	}
	return nil
}

func (i *item) resultOfAnswer() Result {
	outcome := Created
	switch {
	case i.Refusal != "":
		return i.refused(i.Refusal)
	case i.answer.Problem != nil:
		return i.refused(i.answer.Problem.Detail)
	case i.answer.Status == http.StatusOK:
		outcome = Existing
	}
	return Result{Line: i.Line, Outcome: outcome, Code: string(i.answer.Code), ShortURL: i.answer.ShortURL, URL: i.URL}
}

func (i *item) refused(reason string) Result {
	return Result{Line: i.Line, Outcome: Refused, Code: i.Code, URL: i.URL, Reason: reason}
}
