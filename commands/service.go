// Package commands holds the use cases that change the log. Each one authorises
// its caller, loads state, lets the domain decide, appends, and retries on a conflict.
//
// Inputs are as a client sent them; a bad one is refused with a *domain.Refusal.
package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A LinkFinder lists an owner's links that may lead to a destination. It may lag behind the log.
type LinkFinder interface {
	LinksTo(ctx context.Context, owner domain.AccountID, url domain.Destination) ([]domain.Link, error)
}

// Config is what a Service needs.
type Config struct {
	Store        eventstore.Store
	Log          domain.LogStarted
	Destinations domain.DestinationPolicy
	Links        LinkFinder
	Retention    domain.Retention
	// AdminKey, if set, acts for the admin account without being stored.
	AdminKey domain.APIKey
	// KeyMaxAge bounds how long a revoked key can still work when Observe hears nothing.
	KeyMaxAge time.Duration
	// Appended, if set, is told of each append before its command answers.
	Appended func([]eventstore.Record)
	// Now is the clock; it defaults to time.Now.
	Now func() time.Time
}

// A Service runs commands. It is safe for concurrent use, and any number may share a log.
type Service struct {
	config   Config
	store    eventstore.Store
	codes    *codeSource
	accounts *accountCache
}

// New makes a Service.
func New(config Config) (*Service, error) {
	permutation, err := domain.NewPermutation(config.Log.PermutationKey)
	if err != nil {
		return nil, err
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Service{config: config, store: config.Store, accounts: newAccountCache(config.KeyMaxAge)}
	s.codes = newCodeSource(permutation, s.reserveIDs)
	return s, nil
}

// now reads the clock for a stream whose last event is from last. Clocks differ and step back; a stream's times never do.
func (s *Service) now(last time.Time) time.Time {
	if now := domain.Instant(s.config.Now()); now.After(last) {
		return now
	}
	return last
}
