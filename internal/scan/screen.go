// Package scan judges destinations: new ones before they are accepted, and all of them again afterwards. It never
// fetches one.
package scan

import (
	"context"

	"linkledger/domain"
	"linkledger/internal/scan/feed"
	"linkledger/internal/scan/hosts"
	"linkledger/internal/scan/safebrowsing"
)

// A Screen is the checkers in use. Resolver and SafeBrowsing may be nil.
type Screen struct {
	Shorteners   hosts.ShortenerList
	Feeds        *feed.Feeds
	Resolver     hosts.Resolver
	SafeBrowsing *safebrowsing.Client
}

// Check refuses a destination that is known to be bad, and accepts none until every feed has a good copy.
// Any other checker that is down refuses nothing: the Scanner catches up later.
func (s Screen) Check(ctx context.Context, destination domain.Destination) error {
	if err := s.Feeds.CheckLoaded(); err != nil {
		return err
	}
	if err := s.Shorteners.Check(destination); err != nil {
		return err
	}
	findings := s.Feeds.Match(destination)
	if len(findings) == 0 && s.SafeBrowsing != nil {
		findings = s.SafeBrowsing.CheckQuickly(ctx, destination)
	}
	if len(findings) > 0 {
		return findings[0].Refusal()
	}
	if s.Resolver == nil {
		return nil
	}
	return hosts.CheckDNS(ctx, s.Resolver, destination)
}
