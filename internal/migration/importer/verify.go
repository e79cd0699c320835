package importer

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
)

const visitConcurrency = 8

// verify turns the results of a dry run into those of a check, by visiting each link that the run found.
func (j Job) verify(ctx context.Context, rows []linkfile.Row, answers []Answer, results []Result) error {
	visits, ctx := errgroup.WithContext(ctx)
	visits.SetLimit(visitConcurrency)
	for i := range results {
		result := &results[i]
		if result.Outcome == Created {
			result.Reason = "it has not been imported"
		}
		if result.Outcome = Failed; result.Reason != "" {
			continue
		}
		visits.Go(func() error {
			status, location, err := j.visit(ctx, answers[i].Code)
			if result.Reason = mismatch(rows[i], answers[i].URL, status, location); result.Reason == "" {
				result.Outcome = Verified
			}
			return err
		})
	}
	return visits.Wait()
}

func (j Job) visit(ctx context.Context, code domain.Code) (status int, location string, err error) {
	for failures := 0; ; {
		if status, location, err = j.Server.Visit(ctx, code); err == nil {
			return status, location, nil
		}
		if err := j.wait(ctx, err, &failures); err != nil {
			return 0, "", err
		}
	}
}

// mismatch says how a visit differs from its row, if it does.
func mismatch(row linkfile.Row, url domain.Destination, status int, location string) string {
	redirects := status == http.StatusFound || status == http.StatusMovedPermanently
	switch {
	case !row.Redirects() && (status == http.StatusGone || status == http.StatusUnavailableForLegalReasons):
		return ""
	case !row.Redirects() && redirects:
		return "it redirects, though the file has it banned, protected, restricted, switched off or expired"
	case !redirects:
		return fmt.Sprintf("it answers %d %s", status, http.StatusText(status))
	case location != string(url):
		return fmt.Sprintf("it leads to %.200s", location)
	}
	return ""
}
