// Package queries holds the use cases that read. Each one authorises its caller, fetches from the log or a read
// model, and withholds what that caller may not see. The stores beneath it take filters, and know of no caller.
//
// Inputs are as a client sent them; a bad one is refused with a *domain.Refusal.
package queries

import (
	"linkledger/audit"
	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/shortdomains"
)

// Config is what a Service needs.
type Config struct {
	Log       eventstore.Reader
	Dashboard *dashboard.Queries
	Prover    audit.Prover
	Contacts  Contacts
	Emails    Emails
	// KeyUses may be nil.
	KeyUses      KeyUses
	Receipts     domain.Receipts
	ShortDomains *shortdomains.Table
	// Clicks is nil when clicks are not counted.
	Clicks *clicks.Reader
	// Quota is nil when no quota applies.
	Quota         Quota
	WebhookStatus WebhookStatus
	// Overwrites says whether the event store can destroy erased values.
	Overwrites bool
	// Gauges are the rows of the status page.
	Gauges []Gauge
	// PublicAudit lets anyone, with or without an account, read what shows that the log only grows.
	PublicAudit bool
}

// A Service answers queries. It is safe for concurrent use.
type Service struct {
	config Config
	audit  *audit.Reader

	publicReads  *pacer
	publicSigner *sharedSigner
}

// New makes a Service.
func New(config Config) *Service {
	return &Service{
		config:       config,
		audit:        audit.NewReader(config.Log),
		publicReads:  newPacer(publicReadInterval),
		publicSigner: &sharedSigner{sign: config.Prover.Checkpoint, pacer: newPacer(publicSignInterval)},
	}
}
