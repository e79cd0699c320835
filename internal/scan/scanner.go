package scan

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
)

const batchSize = 1000

// A Scanner checks links that exist, and flags what it finds. Flagging is safe to repeat, so any number may run.
type Scanner struct {
	Screen    Screen
	Log       eventstore.Reader
	Dashboard *dashboard.Queries
	Commands  *commands.Service
	Side      *sidetable.Table
	Interval  time.Duration
	Logger    *slog.Logger
}

// React checks each new destination against the rules and feeds, which may have changed since its command
// looked.
func (s *Scanner) React(ctx context.Context, records []eventstore.Record) error {
	rules, err := eventstore.Load[domain.Rules](ctx, s.Log, eventstore.RuleStream)
	if err != nil || !s.anyListed(rules) {
		return err
	}
	return s.checkLists(ctx, rules, newDestinations(records))
}

func newDestinations(records []eventstore.Record) []domain.Link {
	var links []domain.Link
	for _, record := range records {
		if link, found := newDestination(record); found {
			links = append(links, link)
		}
	}
	return links
}

// newDestination gives a link with only its code and the destinations that the record sets, if it sets any. It skips an
// event that cannot be read, since the projections report those.
func newDestination(record eventstore.Record) (link domain.Link, found bool) {
	code, isLink := record.Stream.Link()
	if !isLink {
		return domain.Link{}, false
	}
	link, _ = eventstore.Fold(domain.Link{Code: code}, record)
	return link, len(link.Destinations()) > 0
}

func (s *Scanner) anyListed(rules domain.Rules) bool {
	return len(rules.List) > 0 || s.Screen.Feeds.Version() != ""
}

func (s *Scanner) checkLists(ctx context.Context, rules domain.Rules, links []domain.Link) error {
	for _, link := range links {
		for _, destination := range link.Destinations() {
			findings := slices.Concat(rules.Match(destination), s.Screen.Feeds.Match(destination))
			if err := s.flag(ctx, link, destination, findings); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Scanner) flag(
	ctx context.Context, link domain.Link, scanned domain.Destination, findings []domain.Finding,
) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, finding := range findings {
		// Flagging appends the block last. If the link has or had that block, the work is done, and a read is saved.
		alreadyBlocked := finding.Blocks && link.Impose(finding.Block(link.Code)) == nil
		if link.Purged || alreadyBlocked {
			continue
		}
		if err := s.Commands.Flag(ctx, link.Code, scanned, finding); err != nil {
			return err
		}
	}
	return nil
}

// RescanLists checks every link when the process starts, when a rule or a feed changes, and once in each interval.
func (s *Scanner) RescanLists(ctx context.Context) {
	var scannedVersion string
	var scannedAt time.Time
	jobs.Repeat(ctx, s.Logger, "scanning links", time.Second, func(ctx context.Context) error {
		readCtx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		lastRule, _, err := s.Log.ReadLast(readCtx, eventstore.RuleStream)
		version := fmt.Sprint(lastRule.ID, s.Screen.Feeds.Version())
		upToDate := version == scannedVersion && time.Since(scannedAt) < s.Interval
		if err != nil || upToDate {
			return err
		}
		rules, err := eventstore.Load[domain.Rules](readCtx, s.Log, eventstore.RuleStream)
		if err == nil && s.anyListed(rules) {
			err = s.Dashboard.EachLink(ctx, dashboard.Filter{}, batchSize, func(links []domain.Link) error {
				return s.checkLists(ctx, rules, links)
			})
		}
		if err == nil {
			scannedVersion, scannedAt = version, time.Now()
		}
		return err
	})
}
