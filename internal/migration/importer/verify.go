package importer

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/wire"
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
	wanted := i.Visit(time.Now())
	redirects := visit.Status == http.StatusFound || visit.Status == http.StatusMovedPermanently
	switch {
	case !redirects && i.allowsPage(wanted, visit.Status):
	case !redirects:
		return fmt.Sprintf("it answers %d %s", visit.Status, http.StatusText(visit.Status))
	case !i.Redirects() && !wanted.IsFallback:
		return "it redirects, though the file has it banned, protected, restricted, switched off or expired"
	case wanted.URL == "" || wanted.TakesVisit:
		return "it redirects everyone, though the file gives it a start or a visit limit"
	case !i.allowsLocation(wanted, visit.Location):
		return fmt.Sprintf("it leads to %.200s", visit.Location)
	}
	return ""
}

// allowsPage reports whether the row's link may answer with a status that is no redirect. One that arrived disabled
// may since have been given its password, limit or start again.
func (i *item) allowsPage(wanted domain.Visit, status int) bool {
	switch status {
	case http.StatusGone, http.StatusUnavailableForLegalReasons:
		return wanted.URL == "" && wanted.Status != domain.StatusScheduled
	case http.StatusNotFound:
		isScheduled := wanted.URL == "" && wanted.Status == domain.StatusScheduled
		return isScheduled || slices.Contains(i.Restrictions, string(domain.RestrictionStart))
	case http.StatusOK:
		// This page asks for the password, or stands in for a limited link's redirect.
		return wanted.TakesVisit || i.Protected || slices.Contains(i.Restrictions, string(domain.RestrictionVisitLimit))
	}
	return false
}

// allowsLocation takes any of the row's targets too, since the check comes from some country and device itself.
func (i *item) allowsLocation(wanted domain.Visit, location string) bool {
	if wanted.IsFallback {
		return location == string(wanted.URL)
	}
	isTarget := slices.ContainsFunc(i.Targets, func(target wire.Target) bool { return target.URL == location })
	return isTarget || location == string(i.answer.URL)
}
