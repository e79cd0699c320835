// Package safebrowsing looks destinations up in Google Safe Browsing v5. It sends four-byte hash prefixes, never a URL.
package safebrowsing

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"

	"linkledger/domain"
)

const (
	quickWait = 300 * time.Millisecond
	// Google's terms bar acting on anything older.
	maxCacheAge       = 30 * time.Minute
	maxCachedPrefixes = 100_000
)

var errEndpoint = errors.New("the Safe Browsing endpoint must be an http or https URL with no credentials or query")

// A Client is safe for concurrent use.
type Client struct {
	searchURL, key string
	cache          *otter.Cache[hashPrefix, cached]
	outage         outage
	now            func() time.Time
	quickWait      time.Duration
}

type cached struct {
	threats []threat
	expires time.Time
}

// New makes a client of the service at endpoint, which is the URL up to but not including /v5.
func New(endpoint, key string) (*Client, error) {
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
		searchURL: base.JoinPath("v5/hashes:search").String(),
		key:       key,
		cache:     otter.Must(&otter.Options[hashPrefix, cached]{MaximumSize: maxCachedPrefixes}),
		now:       time.Now,
		quickWait: quickWait,
	}, nil
}

// Check gives the findings of each destination, in order, or an error if any could not be looked up.
func (c *Client) Check(ctx context.Context, destinations []domain.Destination) ([][]domain.Finding, error) {
	hashes := make([][]fullHash, len(destinations))
	for i, d := range destinations {
		hashes[i] = hashesOf(d)
	}
	known, missing := c.fromCache(slices.Concat(hashes...))
	for batch := range slices.Chunk(missing, maxPrefixes) {
		err := c.fetch(ctx, batch, known)
		c.noteOutcome(ctx, err)
		if err != nil {
			return nil, fmt.Errorf("searching Safe Browsing: %w", err)
		}
	}
	findings := make([][]domain.Finding, len(destinations))
	for i := range findings {
		findings[i] = known.findings(hashes[i])
	}
	return findings, nil
}

// CheckQuickly is for a caller who is kept waiting. It gives up after 300 ms, leaving
// only what is cached, and then does not wait at all until a search has succeeded.
func (c *Client) CheckQuickly(ctx context.Context, d domain.Destination) []domain.Finding {
	hashes := hashesOf(d)
	known, missing := c.fromCache(hashes)
	if len(missing) == 0 {
		return known.findings(hashes)
	}
	switch down, probe := c.outage.status(c.now()); {
	case probe:
		go c.probe(context.WithoutCancel(ctx), missing)
	case !down:
		quick, cancel := context.WithTimeout(ctx, c.quickWait)
		defer cancel()
		c.noteOutcome(ctx, c.fetch(quick, missing, known))
	}
	return known.findings(hashes)
}

// probe ends the outage if a search succeeds.
func (c *Client) probe(ctx context.Context, prefixes []hashPrefix) {
	if c.fetch(ctx, prefixes, listing{}) == nil {
		c.outage.set(false)
	}
}

// noteOutcome starts or ends an outage. A search that failed because its caller went away is no sign of one.
func (c *Client) noteOutcome(caller context.Context, err error) {
	if err == nil || !errors.Is(caller.Err(), context.Canceled) {
		c.outage.set(err != nil)
	}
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
