package importer

import (
	"context"
	"strings"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
)

// A rehearsal remembers what a dry run's earlier rows would have changed. The server judges each row as if it were the
// first.
type rehearsal struct {
	allowance domain.Allowance
	// refused counts, by code, the rows that would not have been let in.
	refused map[string]int
}

func (j Job) rehearse(ctx context.Context) (*rehearsal, error) {
	allowance, err := retry(ctx, j, j.Server.Allowance)
	return &rehearsal{allowance: allowance, refused: map[string]int{}}, err
}

// amend changes a batch's results to what they would be after the rows before them.
func (r *rehearsal) amend(rows []linkfile.Row, results []Result) {
	purged := 0
	for i, row := range rows {
		if results[i] = r.outcome(row, results[i]); results[i].Outcome == Created && row.Purged {
			purged++
		}
	}
	// A purged link holds its place only until its request is over.
	r.allowance.Links.Used -= purged
	r.allowance.Aliases.Used -= purged
}

func (r *rehearsal) outcome(row linkfile.Row, result Result) Result {
	if result.Outcome == Created && row.Code != "" && row.Earlier > r.refused[row.Code] {
		result.Outcome = Existing
	}
	if result.Outcome == Created {
		if err := r.allowance.Take(row.Code != ""); err != nil {
			result = refusalOf(row, err.Error())
		}
	}
	if result.Outcome == Refused && row.Code != "" && row.Refusal == "" {
		r.refused[strings.Clone(row.Code)]++ // The code may be a slice of its whole line.
	}
	return result
}
