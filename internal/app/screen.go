package app

import (
	"context"
	"time"

	"linkledger/internal/scan"
	"linkledger/internal/scan/feed"
	"linkledger/internal/scan/hosts"
	"linkledger/internal/scan/safebrowsing"
)

// newScreen makes what checks destinations against shorteners, DNS, Safe Browsing and the threat feeds.
func (b *builder) newScreen(ctx context.Context) (screen scan.Screen, err error) {
	s := b.settings
	if screen.Shorteners, err = hosts.Shorteners(s.Shorteners); err != nil {
		return screen, flagError("--shorteners", err)
	}
	if s.DNSCheck && !s.AllowPrivateDestinations {
		screen.Resolver = hosts.NewResolver(s.DNSServer)
	}
	if s.SafeBrowsingKey != "" {
		if screen.SafeBrowsing, err = safebrowsing.New(s.SafeBrowsingURL, s.SafeBrowsingKey); err != nil {
			return screen, flagError("--safe-browsing-url", err)
		}
	}
	screen.Feeds = b.loadFeeds(ctx)
	return screen, nil
}

// loadFeeds does not fail, because a feed that is down must not keep the process from serving visits and takedowns.
func (b *builder) loadFeeds(ctx context.Context) *feed.Feeds {
	feeds := feed.New(b.settings.Feeds, b.settings.dir().Feeds(), b.logger)
	loading, cancel := context.WithTimeout(ctx, slowProbeTimeout)
	defer cancel()
	err := feeds.Load(loading)
	if feeds.CheckLoaded() != nil {
		b.logger.ErrorContext(ctx, "a feed has never loaded; new destinations are refused until it does", "error", err)
	} else if err != nil {
		b.logger.WarnContext(ctx, "a feed failed to load; its saved copy is in force", "error", err)
	}
	b.metrics.WatchFeeds(feeds)
	b.addJobs(func(ctx context.Context) { feeds.Run(ctx, time.Duration(b.settings.FeedInterval)) })
	return feeds
}
