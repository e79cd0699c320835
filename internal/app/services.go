package app

import (
	"context"
	"fmt"
	"time"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/limits"
	"linkledger/internal/reactions/webhooks"
	"linkledger/internal/scan"
	"linkledger/internal/sidetable"
	"linkledger/queries"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/resolution"
	"linkledger/readmodels/shortdomains"
)

// services are what the api and worker roles share. They are zero in a process with neither.
type services struct {
	sqlStores
	// lists is for requests, and jobLists for the worker.
	lists    *dashboard.Queries
	jobLists *dashboard.Queries
	domains  *shortdomains.Table
	screen   scan.Screen
	commands *commands.Service
	keyUses  *sidetable.KeyUses
	webhooks *webhooks.Service
	// quota is nil unless one applies.
	quota       queries.Quota
	clickUpkeep clickUpkeep
	notary      *signing.Notary
	prover      audit.Prover
}

// newServices opens the SQL stores, and makes what needs them. The resolver is nil without the redirect role.
func (b *builder) newServices(
	ctx context.Context, log servedLog, ours addresses, limiter *limits.Limiter, pipeline clickPipeline,
	resolver *resolution.Resolver,
) (services, error) {
	s := b.settings
	if !s.Roles.needDashboard() {
		return services{}, nil
	}
	stores, err := b.openServedSQLStores(ctx, log)
	if err != nil {
		return services{}, err
	}
	schemes, err := domain.ParseSchemes(s.DestinationSchemes)
	if err != nil {
		return services{}, flagError("--destination-schemes", err)
	}
	destinations, err := domain.NewDestinationPolicy(b.baseURL, s.AllowPrivateDestinations, schemes...)
	if err != nil {
		return services{}, fmt.Errorf("--base-url is %w", err)
	}
	screen, err := b.newScreen(ctx)
	if err != nil {
		return services{}, err
	}
	lists := dashboard.NewQueries(stores.requestTables, log.guard)
	keyUses := b.newKeyUses(stores.side)
	hooks := webhooks.New(webhooks.Config{
		Log:      log.guard,
		Side:     stores.side,
		Epoch:    log.ledger.Epoch,
		Policy:   domain.WebhookPolicy{PrivateNetworks: s.WebhookPrivateNetworks.ranges()},
		KeyLapse: time.Duration(s.OIDCKeyLapse),
		Poll:     s.poll(),
		Logger:   b.logger,
		Now:      time.Now,
	})
	config := commands.Config{
		Store:              log.forCommands(),
		Log:                log.ledger.LogStarted,
		Destinations:       destinations,
		ShortURLs:          ours.base,
		Retention:          s.retention(),
		Links:              lists,
		Admins:             lists,
		Sweeps:             lists,
		Reports:            lists,
		AllReports:         lists,
		Members:            lists,
		Holdings:           lists,
		Tiers:              s.Tiers.Names(),
		GroupRoles:         s.OIDCRoles,
		KeyLapse:           time.Duration(s.OIDCKeyLapse),
		Anonymous:          s.Anonymous,
		KeyUsed:            keyUses.Note,
		AdminKey:           s.AdminKey,
		CacheMaxAge:        time.Duration(s.TakedownBudget),
		Contacts:           stores.side,
		Emails:             stores.side,
		WebhookPolicy:      hooks.Policy,
		Webhooks:           hooks,
		Screen:             screen,
		IndependentAppeals: s.IndependentAppeals,
	}
	var appliedQuota queries.Quota
	if s.Roles.API && s.RateLimits == "on" {
		quota := limiter.Quota(s.Tiers, lists)
		appliedQuota = quota
		config.Quota = quota
		config.ChangeLimits = limiter.Changes(
			limits.ChangeRates{Account: s.ChangeLimit, Link: s.LinkChangeLimit, SignIns: s.SignInLimit},
		)
		config.ReportCeiling = limiter.ReportCeiling(s.LinkReportLimit)
	}
	config.Appended = func(records []eventstore.Record) {
		ours.domains.Invalidate(records)
		if resolver != nil {
			resolver.Invalidate(records)
		}
	}
	changes, err := commands.New(config)
	if err != nil {
		return services{}, err
	}
	upkeep := b.newClickUpkeep(log, pipeline, stores.side)
	notary, err := b.newNotary(ctx, log, changes, stores.side)
	return services{
		sqlStores:   stores,
		lists:       lists,
		jobLists:    dashboard.NewQueries(stores.tables, log.guard),
		domains:     ours.domains,
		screen:      screen,
		commands:    changes,
		keyUses:     keyUses,
		webhooks:    hooks,
		quota:       appliedQuota,
		clickUpkeep: upkeep,
		notary:      notary,
		prover:      audit.Prover{Reader: audit.NewReader(log.guard), Tree: stores.requestTree, Notary: notary},
	}, err
}
