// Package safebrowsing looks destinations up in Google Safe Browsing v5. It sends four-byte hash prefixes, never a URL.
package safebrowsing

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"linkledger/domain"
)

const (
	// quickWait is how long a caller waits for one destination, and bulkWait for several.
	quickWait = 300 * time.Millisecond
	bulkWait  = 5 * time.Second
	// Google's terms bar acting on anything older.
	maxCacheAge       = 30 * time.Minute
	maxCachedPrefixes = 100_000
)

var (
	errEndpoint = errors.New("the Safe Browsing endpoint must be an http or https URL with no credentials or query")
	errTooSlow  = errors.New("no answer came in time")
)

// A Client is safe for concurrent use.
type Client struct {
	searchURL, key      string
	cache               *otter.Cache[hashPrefix, cached]
	outage              outage
	shares              *shares
	admitting           sync.Mutex
	now                 func() time.Time
	quickWait, bulkWait time.Duration
}

type cached struct {
	threats []threat
	expires time.Time
}

// New makes a client of the service at endpoint, which is the URL up to but not including /v5.
// dailyQuota is how many requests a day it may make. Zero means any number.
func New(endpoint, key string, dailyQuota int) (*Client, error) {
	base, err := url.Parse(endpoint)
	isHTTP := err == nil && (base.Scheme == "http" || base.Scheme == "https") && base.Host != ""
	if !isHTTP || base.User != nil || strings.ContainsAny(endpoint, "?#") {
		return nil, errEndpoint
	}
	key = strings.TrimSpace(key)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the Safe Browsing key must be one word of printable ASCII")
	}
	return &Client{
		shares:    newShares(dailyQuota),
		searchURL: base.JoinPath("v5/hashes:search").String(),
		key:       key,
		cache:     otter.Must(&otter.Options[hashPrefix, cached]{MaximumSize: maxCachedPrefixes}),
		now:       time.Now,
		quickWait: quickWait,
		bulkWait:  bulkWait,
	}, nil
}

// Check gives a job the findings of each destination, in order, or an error if any could not be looked up. It sends
// nothing while the client is backing off, or if the job's share of the quota would not cover all of them.
func (c *Client) Check(ctx context.Context, job Job, destinations []domain.Destination) ([][]domain.Finding, error) {
	hashes := hashesOfEach(destinations)
	known, missing := c.fromCache(slices.Concat(hashes...))
	batches := slices.Collect(slices.Chunk(missing, maxPrefixes))
	if len(batches) == 0 {
		return known.findingsOfEach(hashes), nil
	}
	if _, err := c.admit(c.shares.ofJob(job), len(batches)); err != nil {
		return nil, err
	}
	for _, batch := range batches {
		if err := c.fetchAndNote(ctx, batch, known); err != nil {
			return nil, fmt.Errorf("searching Safe Browsing: %w", err)
		}
	}
	return known.findingsOfEach(hashes), nil
}

// CheckQuickly is Check for an account that is kept waiting, and never fails. It goes by the cache alone for what it
// cannot look up in time or within the account's share. In an outage it does not wait at all.
func (c *Client) CheckQuickly(
	ctx context.Context, account domain.AccountID, destinations []domain.Destination,
) [][]domain.Finding {
	hashes := hashesOfEach(destinations)
	known, missing := c.fromCache(slices.Concat(hashes...))
	ctx, cancel := c.limitWait(ctx, len(destinations))
	defer cancel()
	for batch := range slices.Chunk(missing, maxPrefixes) {
		isProbe, err := c.admit(c.shares.ofAccount(account), 1)
		if err != nil {
			break
		}
		if isProbe {
			go c.probe(context.WithoutCancel(ctx), batch)
			break
		}
		if c.fetchAndNote(ctx, batch, known) != nil {
			break
		}
	}
	return known.findingsOfEach(hashes)
}

// admit takes some requests from a share, or says why they may not be sent. A caller whose share is used up does not
// take the turn of a probe, which it could not send.
func (c *Client) admit(share *rate.Limiter, requests int) (isProbe bool, err error) {
	c.admitting.Lock()
	defer c.admitting.Unlock()
	now := c.now()
	if !covers(share, now, requests) {
		return false, errShareUsed
	}
	isProbe, err = c.outage.admit(now)
	if err == nil {
		share.ReserveN(now, requests)
	}
	return isProbe, err
}

// limitWait bounds a caller's wait. Only one destination's running out is a sign of an outage: a bulk request may
// just be large, and must not turn the checks off for everyone.
func (c *Client) limitWait(ctx context.Context, destinations int) (context.Context, context.CancelFunc) {
	if destinations > 1 {
		return context.WithTimeout(ctx, c.bulkWait)
	}
	return context.WithTimeoutCause(ctx, c.quickWait, errTooSlow)
}

// probe finds out whether an outage is over, with nobody waiting.
func (c *Client) probe(ctx context.Context, prefixes []hashPrefix) {
	_ = c.fetchAndNote(ctx, prefixes, listing{}) // The outcome is noted.
}

// fetchAndNote is fetch, and starts or ends an outage. A search whose caller gave up is no sign of either.
func (c *Client) fetchAndNote(ctx context.Context, prefixes []hashPrefix, known listing) error {
	err := c.fetch(ctx, prefixes, known)
	if ctx.Err() == nil || errors.Is(context.Cause(ctx), errTooSlow) {
		c.outage.note(c.now(), err)
	}
	return err
}

// fromCache gives what the cache knows of the hashes, and each prefix that it lacks, once.
func (c *Client) fromCache(hashes []fullHash) (known listing, missing []hashPrefix) {
	known = listing{}
	now := c.now()
	for _, hash := range hashes {
		prefix := hash.prefix()
		if _, seen := known[prefix]; seen {
			continue
		}
		if entry, ok := c.cache.GetIfPresent(prefix); ok && now.Before(entry.expires) {
			known[prefix] = entry.threats
		} else {
			known[prefix] = nil
			missing = append(missing, prefix)
		}
	}
	return known, missing
}

// fetch asks about the prefixes, and adds hits and misses alike to known and to the cache.
func (c *Client) fetch(ctx context.Context, prefixes []hashPrefix, known listing) error {
	asked := c.now()
	result, err := c.search(ctx, prefixes)
	if err != nil {
		return err
	}
	found := listing{}
	for _, t := range result.threats {
		found[t.hash.prefix()] = append(found[t.hash.prefix()], t)
	}
	expires := asked.Add(min(result.cacheFor, maxCacheAge))
	for _, prefix := range prefixes {
		known[prefix] = found[prefix]
		c.cache.Set(prefix, cached{threats: found[prefix], expires: expires})
	}
	return nil
}
