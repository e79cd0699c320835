package importer

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"
)

const visitConcurrency = 8

// verify turns the results of a dry run into those of a check, by visiting each link that the run found.
func (j Job) verify(ctx context.Context, batch []*item) error {
	visits, ctx := errgroup.WithContext(ctx)
	visits.SetLimit(visitConcurrency)
	for _, i := range batch {
		switch i.result.Outcome {
		case Existing:
			visits.Go(func() error { return j.verifyItem(ctx, i) })
		case Created:
			i.result.Reason = "it has not been imported"
			fallthrough
		default:
			i.result.Outcome = Failed
		}
	}
	return visits.Wait()
}

func (j Job) verifyItem(ctx context.Context, i *item) error {
	ask := func(ctx context.Context) (Visit, error) { return j.Server.Visit(ctx, i.answer.Code) }
	visit, err := retry(ctx, j.newRetryPolicy(), ask)
	i.result.Outcome = Verified
	i.result.Reason = i.mismatch(visit)
	if i.result.Reason != "" {
		i.result.Outcome = Failed
	}
	return err
}

// mismatch says how a visit differs from its row. It is empty if they agree.
func (i *item) mismatch(visit Visit) string {
	redirects := visit.Status == http.StatusFound || visit.Status == http.StatusMovedPermanently
	closed := visit.Status == http.StatusGone || visit.Status == http.StatusUnavailableForLegalReasons
	switch {
	case closed && !i.Redirects():
	case redirects && !i.Redirects():
		return "it redirects, though the file has it banned, protected, restricted, switched off or expired"
	case !redirects:
		return fmt.Sprintf("it answers %d %s", visit.Status, http.StatusText(visit.Status))
	case visit.Location != string(i.answer.URL):
		return fmt.Sprintf("it leads to %.200s", visit.Location)
	}
	return ""
}
