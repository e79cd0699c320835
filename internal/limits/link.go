package limits

import (
	"context"
	"fmt"
	"time"

	"linkledger/domain"
)

// A ReportCeiling bounds how often each link is reported, from whatever addresses.
type ReportCeiling struct {
	rate    Rate
	counter counter[domain.Code]
}

// ReportCeiling makes the ceiling. Processes share its counts.
func (l *Limiter) ReportCeiling(rate Rate) *ReportCeiling {
	return &ReportCeiling{rate: rate, counter: newCounter[domain.Code]("link-reports", l.shared)}
}

// Take counts one report of a link, and refuses it if it is past the rate.
func (c *ReportCeiling) Take(ctx context.Context, code domain.Code) error {
	wait := c.counter.take(ctx, code, c.rate)
	if wait == 0 {
		return nil
	}
	refusal := c.counter.limit(c.rate, wait).Refusal()
	refusal.Message = fmt.Sprintf(
		"this link has been reported %d times lately, so the reviewers know of it; to add your report, try again in %s",
		c.rate.Count, wait.Truncate(time.Second)+time.Second)
	return refusal
}
