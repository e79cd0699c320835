package app

import (
	"cmp"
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
		screen.SafeBrowsing, err = safebrowsing.New(s.SafeBrowsingURL, s.SafeBrowsingKey, int(s.SafeBrowsingQuota))
		if err != nil {
			return screen, flagError("--safe-browsing-url", err)
		}
	}
	screen.Feeds = b.loadFeeds(ctx)
	return screen, nil
}

// loadFeeds does not fail, because a feed that is down must not keep the process from serving visits and takedowns.
// It waits a while for the first load. A slow one then goes on, since a fetch that was given up could not be repeated
// for minutes.
func (b *builder) loadFeeds(ctx context.Context) *feed.Feeds {
	feeds := feed.New(feed.Config{
		Sources:    b.settings.Feeds,
		SavedDir:   b.settings.dir().Feeds(),
		Interval:   time.Duration(b.settings.FeedInterval),
		URLhausKey: b.settings.URLhausKey,
		Logger:     b.logger,
	})
	loading, stopLoading := context.WithCancel(context.WithoutCancel(ctx))
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		defer stopLoading()
		b.loadFeedsFirst(loading, feeds)
	}()
	select {
	case <-loaded:
	case <-ctx.Done():
	case <-time.After(slowProbeTimeout):
	}
	b.metrics.WatchFeeds(feeds)
	b.addJobs(func(ctx context.Context) {
		context.AfterFunc(ctx, stopLoading)
		<-loaded
		feeds.Run(ctx)
	})
	return feeds
}

func (b *builder) loadFeedsFirst(ctx context.Context, feeds *feed.Feeds) {
	err := feeds.Load(ctx)
	if missing := feeds.CheckLoaded(); missing != nil {
		b.logger.ErrorContext(ctx, "a feed has never loaded; new destinations are refused until it does",
			"error", cmp.Or(err, missing))
	} else if err != nil {
		b.logger.WarnContext(ctx, "a feed failed to load; its saved copy is in force", "error", err)
	}
}
