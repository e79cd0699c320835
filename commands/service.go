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
	"linkledger/eventstore/erasure"
)

// Contacts keeps reporters' contacts outside the log. Keeping an empty one erases it.
type Contacts interface {
	KeepContact(ctx context.Context, id domain.ReportID, contact domain.Contact) error
}

// Config is what a Service needs.
type Config struct {
	Store eventstore.Store
	Log   domain.LogStarted
	// Destinations and ShortURLs know the base URL. The service gives them the short domains.
	Destinations domain.DestinationPolicy
	ShortURLs    domain.ShortURLs
	Links        LinkFinder
	Admins       AdminFinder
	Sweeps       SweepCounter
	Members      MemberFinder
	Holdings     HoldingFinder
	AllReports   erasure.Reports
	Retention    domain.Retention
	Contacts     Contacts
	Emails       Emails
	// WebhookPolicy says where owners' webhooks may lead.
	WebhookPolicy domain.WebhookPolicy
	Webhooks      WebhookDeliveries
	// Reports, Screen, Quota, ChangeLimits and ReportCeiling may be nil.
	Reports       ReportFinder
	Screen        Screen
	Quota         Quota
	ChangeLimits  ChangeLimits
	ReportCeiling ReportCeiling
	// IndependentAppeals bars whoever made a block from deciding the appeal against it.
	IndependentAppeals bool
	// Tiers are those that have quotas of their own. If it is nil, an account may be given any tier.
	Tiers []domain.Tier
	// GroupRoles gives the roles of people who use single sign-on, and KeyLapse how long their keys work without one.
	GroupRoles domain.GroupRoles
	KeyLapse   time.Duration
	// Anonymous lets anyone make a link, for a proof of work.
	Anonymous bool
	// KeyUsed, if set, is told each time that one of an account's listed keys is accepted. It must not wait.
	KeyUsed func(domain.AccountID, domain.KeyID)
	// AdminKey, if set, acts for the admin account without being stored.
	AdminKey domain.APIKey
	// CacheMaxAge bounds how long a revoked key can still work, or a new rule go unheeded, when Observe hears nothing.
	CacheMaxAge time.Duration
	// Appended, if set, is told of each append before its command answers.
	Appended func([]eventstore.Record)
	// Now is the clock; it defaults to time.Now.
	Now func() time.Time
}

// A Service runs commands. It is safe for concurrent use, and any number may share a log.
type Service struct {
	config    Config
	store     eventstore.Store
	codes     *codeSource
	accounts  *streamCache[domain.Account]
	rules     *streamCache[domain.Rules]
	domains   *streamCache[domain.ShortDomains]
	turns     linkTurns
	passwords *passwordMaker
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
	if config.ChangeLimits == nil {
		config.ChangeLimits = noChangeLimits{}
	}
	if config.Reports == nil {
		config.Reports = noReportsSeen{}
	}
	s := &Service{
		config: config, store: config.Store,
		accounts:  newStreamCache(config.CacheMaxAge, domain.Account.Exists),
		rules:     newStreamCache(config.CacheMaxAge, func(domain.Rules) bool { return true }),
		domains:   newStreamCache(config.CacheMaxAge, func(domain.ShortDomains) bool { return true }),
		passwords: newPasswordMaker(),
	}
	s.codes = newCodeSource(permutation, s.reserveIDs)
	return s, nil
}

// now gives the time for a new event in a stream whose last event was at last. Clocks differ and can step back, so it
// never gives an earlier time than that.
func (s *Service) now(last time.Time) time.Time {
	if now := domain.Instant(s.config.Now()); now.After(last) {
		return now
	}
	return last
}
