package queries

import (
	"context"
	"slices"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// labelsTimeout keeps a dashboard that hangs from using up a request's time. It is longer than a wait for the log.
const labelsTimeout = 3 * time.Second

// A click names only its link's revision. The dashboard knows which tags and which campaign that revision had.

// narrowToLabels turns a filter by tag or campaign into the versions that had them.
func (s *Service) narrowToLabels(ctx context.Context, asked askedStats) (pickedClicks, error) {
	scope := asked.scope
	if asked.tag == "" && asked.campaign == "" {
		return pickedClicks{scope: scope}, nil
	}
	current, err := s.config.Dashboard.Await(ctx)
	if err != nil {
		return pickedClicks{}, err
	}
	filter := dashboard.LabelFilter{Code: scope.Code, Owner: scope.Owner, Tag: asked.tag, Campaign: asked.campaign}
	scope.Versions, err = s.config.Dashboard.LabelledRevisions(ctx, filter)
	return pickedClicks{scope: scope, stale: !current}, err
}

// A labelCounter adds up clicks by tag and by campaign. It never fails, so that the other figures can go out while the
// dashboard is down. Its own are then stale.
type labelCounter struct {
	dashboard         *dashboard.Queries
	byTag, byCampaign map[string]int64
	stale             bool

	hasWaited, hasFailed bool
}

func newLabelCounter(from *dashboard.Queries) *labelCounter {
	return &labelCounter{dashboard: from, byTag: map[string]int64{}, byCampaign: map[string]int64{}}
}

func (c *labelCounter) add(ctx context.Context, counts []clicks.VersionCount) {
	if c.hasFailed {
		return
	}
	spans, err := c.spansOf(ctx, counts)
	if err != nil {
		c.hasFailed = true
		c.stale = true
		return
	}
	compare := func(span dashboard.LabelSpan, revision domain.Revision) int { return span.Revisions.Compare(revision) }
	for _, count := range counts {
		i, found := slices.BinarySearchFunc(spans[count.Code], count.Revision, compare)
		if !found {
			continue
		}
		labels := spans[count.Code][i].Labels
		for _, tag := range labels.Tags {
			c.byTag[string(tag)] += count.Clicks
		}
		if labels.Campaign != "" {
			c.byCampaign[string(labels.Campaign)] += count.Clicks
		}
	}
}

func (c *labelCounter) spansOf(
	ctx context.Context, counts []clicks.VersionCount,
) (map[domain.Code][]dashboard.LabelSpan, error) {
	ctx, cancel := context.WithTimeout(ctx, labelsTimeout)
	defer cancel()
	if !c.hasWaited {
		current, err := c.dashboard.Await(ctx)
		if err != nil {
			return nil, err
		}
		c.hasWaited = true
		c.stale = !current
	}
	codes := make([]domain.Code, len(counts))
	for i, count := range counts {
		codes[i] = count.Code
	}
	slices.Sort(codes)
	return c.dashboard.LabelSpans(ctx, slices.Compact(codes))
}
