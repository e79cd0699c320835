package scan

import (
	"context"
	"errors"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/internal/jobs"
	"linkledger/internal/scan/safebrowsing"
	"linkledger/readmodels/dashboard"
)

const (
	// rescanKey holds when Safe Browsing was last asked about every link or, while that is under way, resumePrefix and
	// the cursor of the next page. Workers share it, because the API has a quota.
	rescanKey    = "scan/safebrowsing"
	resumePrefix = "resume at "
)

var errDashboardBehind = errors.New("the dashboard is behind the log")

// RescanSafeBrowsing asks about every link once in each interval. After a failure or a restart, it goes on from the
// last page that any worker finished.
func (s *Scanner) RescanSafeBrowsing(ctx context.Context) {
	const job = "asking Safe Browsing about every link"
	jobs.Repeat(ctx, s.Logger, job, min(s.Interval, 10*time.Minute), s.rescanSafeBrowsingIfDue)
}

func (s *Scanner) rescanSafeBrowsingIfDue(ctx context.Context) error {
	stored, err := s.Side.Get(ctx, rescanKey)
	finishedAt, _ := time.Parse(time.RFC3339Nano, stored) // Unless a time is stored, a scan is due.
	if err != nil || time.Since(finishedAt) < s.Interval {
		return err
	}
	cursor, resumes := strings.CutPrefix(stored, resumePrefix)
	if !resumes || dashboard.CheckCursor(cursor) != nil {
		cursor = ""
	}
	for {
		cursor, err = s.rescanPage(ctx, cursor)
		if err != nil {
			return err
		}
		progress := resumePrefix + cursor
		if cursor == "" {
			progress = time.Now().Format(time.RFC3339Nano)
		}
		// If the value has changed, another worker is ahead, and this one leaves the scan to it.
		swapped, err := s.Side.Swap(ctx, rescanKey, stored, progress)
		if err != nil || !swapped || cursor == "" {
			return err
		}
		stored = progress
	}
}

// rescanPage checks one batch of links at a cursor, and gives the cursor of the next page, if there is one.
func (s *Scanner) rescanPage(ctx context.Context, cursor string) (next string, err error) {
	for limit := safebrowsing.MaxDestinations; ; {
		page, err := s.Dashboard.Links(ctx, dashboard.Filter{}, cursor, limit, time.Now())
		if err != nil {
			return "", err
		}
		if page.Stale {
			return "", errDashboardBehind // The scan would miss the links that it has yet to apply.
		}
		limit = countFitting(page.Items)
		if limit == len(page.Items) {
			return page.Next, s.checkSafeBrowsing(ctx, safebrowsing.Rescan, page.Items)
		}
	}
}

// checkSafeBrowsing checks every destination of some links, which must fit in one batch.
func (s *Scanner) checkSafeBrowsing(ctx context.Context, job safebrowsing.Job, links []domain.Link) error {
	findings, err := s.Screen.SafeBrowsing.Check(ctx, job, destinationsOf(links))
	if err != nil {
		return err
	}
	for _, link := range links {
		for _, destination := range link.Destinations() {
			if err := s.flag(ctx, link, destination, findings[0]); err != nil {
				return err
			}
			findings = findings[1:]
		}
	}
	return nil
}
