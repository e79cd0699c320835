// Package scan judges destinations: new ones before they are accepted, and all of them again afterwards. It never
// fetches one.
package scan

import (
	"context"
	"slices"

	"linkledger/commands"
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

// LookUp implements commands.Screen. Only Safe Browsing is asked in advance, since its requests have a quota.
func (s Screen) LookUp(
	ctx context.Context, account domain.AccountID, destinations []domain.Destination,
) commands.DestinationCheck {
	suspected := map[domain.Destination][]domain.Finding{}
	if s.SafeBrowsing != nil {
		unrefused := slices.DeleteFunc(slices.Clone(destinations), func(d domain.Destination) bool {
			return s.checkLists(d) != nil
		})
		for i, findings := range s.SafeBrowsing.CheckQuickly(ctx, account, unrefused) {
			suspected[unrefused[i]] = findings
		}
	}
	return func(ctx context.Context, destination domain.Destination) error {
		return s.check(ctx, destination, suspected[destination])
	}
}

// check refuses a destination that is known to be bad. A checker that is down refuses nothing: the Scanner catches up
// later.
func (s Screen) check(ctx context.Context, destination domain.Destination, suspected []domain.Finding) error {
	if err := s.checkLists(destination); err != nil {
		return err
	}
	if len(suspected) > 0 {
		return suspected[0].Refusal()
	}
	if s.Resolver == nil {
		return nil
	}
	return hosts.CheckDNS(ctx, s.Resolver, destination)
}

// checkLists refuses what the shorteners or the feeds list, and accepts nothing until every feed has a good copy.
func (s Screen) checkLists(destination domain.Destination) error {
	if err := s.Feeds.CheckLoaded(); err != nil {
		return err
	}
	if err := s.Shorteners.Check(destination); err != nil {
		return err
	}
	if findings := s.Feeds.Match(destination); len(findings) > 0 {
		return findings[0].Refusal()
	}
	return nil
}
