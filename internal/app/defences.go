package app

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/limits"
	"linkledger/internal/reactions"
	"linkledger/internal/reactions/edge"
	"linkledger/internal/reactions/webhooks"
	"linkledger/internal/scan"
	"linkledger/internal/scan/hosts"
	"linkledger/internal/scan/safebrowsing"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
)

// Defences are the settings of moderation, scanning, limits and edge caches.
type Defences struct {
	IndependentAppeals bool `env:"LINKLEDGER_INDEPENDENT_APPEALS" help:"Bar whoever made a block from deciding the appeal against it."`

	Feeds           []string `name:"feed" env:"LINKLEDGER_FEED" placeholder:"FILE|URL" help:"A list of bad URLs or hosts; repeat it, or use commas."`
	FeedInterval    Duration `default:"30m" env:"LINKLEDGER_FEED_INTERVAL" placeholder:"TIME" help:"How often feeds are loaded again (default ${default})."`
	ScanInterval    Duration `default:"1d" env:"LINKLEDGER_SCAN_INTERVAL" placeholder:"TIME" help:"How often every link is scanned (default ${default})."`
	SafeBrowsingKey string   `env:"LINKLEDGER_SAFE_BROWSING_KEY" placeholder:"KEY" help:"A Google Safe Browsing API key (default: not used)."`
	SafeBrowsingURL string   `name:"safe-browsing-url" default:"https://safebrowsing.googleapis.com" env:"LINKLEDGER_SAFE_BROWSING_URL" placeholder:"URL" help:"Its endpoint, for a proxy."`
	Shorteners      []string `env:"LINKLEDGER_SHORTENERS" placeholder:"+HOST|-HOST|none" help:"Changes to the list of shorteners that links may not lead to."`
	DNSCheck        bool     `name:"dns-check" env:"LINKLEDGER_DNS_CHECK" help:"Refuse hosts that resolve to private addresses."`
	DNSServer       string   `name:"dns-server" env:"LINKLEDGER_DNS_SERVER" placeholder:"ADDR" help:"The DNS server for --dns-check (default: the system's)."`

	RateLimits      string       `default:"on" enum:"on,off" env:"LINKLEDGER_RATE_LIMITS" placeholder:"on|off" help:"Whether the quotas and limits below apply (default ${default})."`
	Tiers           limits.Tiers `default:"standard:rate=3000/m,links=100000,aliases=10000" env:"LINKLEDGER_TIERS" placeholder:"TIER:..." help:"Quotas by tier, joined by semicolons (default ${default})."`
	MissLimit       limits.Rate  `default:"300/m" env:"LINKLEDGER_MISS_LIMIT" placeholder:"RATE" help:"404s for one address (default ${default})."`
	FailedKeyLimit  limits.Rate  `default:"30/m" env:"LINKLEDGER_FAILED_KEY_LIMIT" placeholder:"RATE" help:"Bad keys from one address (default ${default})."`
	ReportLimit     limits.Rate  `default:"30/h" env:"LINKLEDGER_REPORT_LIMIT" placeholder:"RATE" help:"Reports from one address (default ${default})."`
	LinkReportLimit limits.Rate  `default:"60/h" env:"LINKLEDGER_LINK_REPORT_LIMIT" placeholder:"RATE" help:"Reports of one link, from all addresses (default ${default})."`

	EdgeMaxAge   Duration `default:"0" env:"LINKLEDGER_EDGE_MAX_AGE" placeholder:"TIME" help:"How long a CDN may cache a redirect (default: not at all)."`
	EdgePurgeURL string   `name:"edge-purge-url" env:"LINKLEDGER_EDGE_PURGE_URL" placeholder:"URL" help:"Where a PURGE is sent for each link that changes."`
}

// A chunk is how many events a reactor deals with between saves of its cursor. It is small if they may each need a
// request.
const smallChunk, largeChunk = 200, 2000

func (p *process) addLimiter(context.Context) error {
	var client *goredis.Client
	if p.settings.Redis != "" && p.settings.RateLimits == "on" {
		var err error
		if client, err = p.openRedis(); err != nil {
			return err
		}
	}
	p.limiter = limits.New(client, p.ledger.Epoch, p.logger)
	return nil
}

func (p *process) limit(name string, rate limits.Rate) *limits.AddressLimit {
	if p.settings.RateLimits == "off" {
		rate = limits.Rate{}
	}
	return p.limiter.ByAddress(name, rate)
}

func openSideTable(ctx context.Context, s Settings, logger *slog.Logger) (*sidetable.Table, error) {
	if s.Postgres == "" {
		return sidetable.OpenSQLite(ctx, filepath.Join(s.DataDir, "side.db"))
	}
	return patiently(
		ctx,
		"--postgres",
		logger,
		func(ctx context.Context) (*sidetable.Table, error) { return sidetable.OpenPostgres(ctx, s.Postgres) },
	)
}

// contacts keeps reporters' contacts in the side table, which is beside the dashboard and down when that is.
type contacts struct {
	table *sidetable.Table
}

func (c contacts) KeepContact(ctx context.Context, id domain.ReportID, contact domain.Contact) error {
	if contact == "" {
		return besideDashboard(c.table.Delete(ctx, "contact/"+string(id)))
	}
	return besideDashboard(c.table.Put(ctx, "contact/"+string(id), string(contact)))
}

func (c contacts) Contact(ctx context.Context, id domain.ReportID) (domain.Contact, error) {
	contact, err := c.table.Get(ctx, "contact/"+string(id))
	return domain.Contact(contact), besideDashboard(err)
}

func besideDashboard(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", dashboard.ErrUnavailable, err)
}

func (p *process) addScreen(ctx context.Context) (err error) {
	s := p.settings
	if p.screen.Shorteners, err = hosts.Shorteners(s.Shorteners); err != nil {
		return fmt.Errorf("--shorteners: %w", err)
	}
	if s.DNSCheck && !s.AllowPrivateDestinations {
		p.screen.Resolver = hosts.NewResolver(s.DNSServer)
	}
	if s.SafeBrowsingKey != "" {
		if p.screen.SafeBrowsing, err = safebrowsing.New(s.SafeBrowsingURL, s.SafeBrowsingKey); err != nil {
			return fmt.Errorf("--safe-browsing-url: %w", err)
		}
	}
	p.addFeeds(ctx)
	return nil
}

// addModeration gives a worker the jobs that act on events, rather than only record them.
func (p *process) addModeration(context.Context) error {
	fromStart := func(context.Context) (eventstore.Bookmark, error) { return eventstore.Bookmark{}, nil }
	fromNow := func(context.Context) (eventstore.Bookmark, error) { return p.head, nil }
	react := func(name string, log eventstore.Reader, start func(context.Context) (eventstore.Bookmark, error), chunk int, reaction reactions.Reaction) {
		p.follow(name, log, p.modelWithinReserve(reactions.NewReactor(p.side, name, p.ledger.Epoch, start, chunk, reaction)))
	}
	scanner := &scan.Scanner{
		Screen: p.screen, Log: p.log, Dashboard: p.queries, Commands: p.commands, Side: p.side,
		Interval: time.Duration(p.settings.ScanInterval), Logger: p.logger,
	}
	react("moderation", unhinted{p.log}, fromStart, largeChunk, scanner.React)
	p.jobs = append(p.jobs, scanner.RescanLists)
	if p.screen.SafeBrowsing != nil {
		react("safebrowsing", unhinted{p.log}, fromNow, smallChunk, scanner.AskSafeBrowsing)
		p.jobs = append(p.jobs, scanner.RescanSafeBrowsing)
	}
	if p.settings.EdgePurgeURL != "" {
		purge, err := edge.Purger(p.settings.EdgePurgeURL)
		if err != nil {
			return fmt.Errorf("--edge-purge-url: %w", err)
		}
		react("edge", p.log, fromNow, smallChunk, purge)
	}
	p.jobs = append(p.jobs,
		jobs.Sweeper{Log: p.log, Tables: p.tables, Dashboard: p.queries, Commands: p.commands, Logger: p.logger}.Run,
		func(ctx context.Context) {
			webhooks.Run(ctx, p.log, p.side, p.ledger.Epoch, p.settings.poll(), p.logger)
		},
	)
	return nil
}
