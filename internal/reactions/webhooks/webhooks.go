// Package webhooks posts events to the addresses that admins and owners have set: signed as Standard Webhooks has it,
// in order, at least once.
//
// It has two halves, with a queue for each webhook in the side table between them. Collectors follow the log and fill
// the queues: one for all owners' webhooks, and one for each of the whole service. Two lanes empty them, one for each
// kind. So no endpoint holds up the log, and no owner holds up an admin's webhook.
package webhooks

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const storeTimeout = 10 * time.Second

// Config is what a Service needs.
type Config struct {
	Log    eventstore.Reader
	Side   *sidetable.Table
	Epoch  domain.Epoch
	Policy domain.WebhookPolicy
	// KeyLapse is how long the keys of a person with single sign-on work after their last sign-in; zero is for ever.
	KeyLapse time.Duration
	// Poll is how often Run looks for work.
	Poll   time.Duration
	Logger *slog.Logger
	// Resolver looks up owners' endpoints. If it is nil, the system's does.
	Resolver *net.Resolver
	Now      func() time.Time
}

// A Service delivers to webhooks, and says how that goes. Any number may share a side table.
type Service struct {
	Config
	store store
	// trusted is the client for admins' webhooks, and guarded for owners'.
	trusted, guarded *http.Client
}

// New makes a Service.
func New(config Config) *Service {
	return &Service{
		Config:  config,
		store:   store{config.Side},
		trusted: newTrustedClient(),
		guarded: newGuardedClient(config.Policy, config.Resolver),
	}
}

// Run delivers until the context ends. Any number of workers may run it. Each must also follow the log with
// OwnersCollector.
func (s *Service) Run(ctx context.Context) {
	defer s.trusted.CloseIdleConnections()
	defer s.guarded.CloseIdleConnections()
	var parts sync.WaitGroup
	parts.Go(func() { s.runServiceCollectors(ctx) })
	parts.Go(func() { s.newLane(serviceLane).run(ctx) })
	parts.Go(func() { s.newLane(ownersLane).run(ctx) })
	parts.Wait()
}
