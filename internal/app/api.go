package app

import (
	"context"
	"fmt"
	"net/http"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/admission"
	"linkledger/handlers/api"
	"linkledger/handlers/console"
	"linkledger/handlers/reference"
	"linkledger/internal/datadir/adminkey"
	"linkledger/internal/limits"
	"linkledger/internal/migration/upload"
)

// apiRole is the API and the console. It is zero in a process without that role.
type apiRole struct {
	api, console http.Handler
	// newAdminKey is set if this start made the admin account.
	newAdminKey domain.APIKey
}

// newAPI gives the API and the console the same commands, queries and limits.
func (b *builder) newAPI(
	ctx context.Context, log servedLog, limiter *limits.Limiter, pipeline clickPipeline, svc services, basePath string,
) (role apiRole, err error) {
	if !b.settings.Roles.API {
		return role, nil
	}
	if b.settings.BaseURL == "" && !b.settings.Roles.Redirect {
		b.logger.WarnContext(ctx, "short URLs will name this process, which does not redirect; set --base-url")
	}
	setUpAdmin := func(save func(domain.APIKey) error) (domain.APIKey, error) {
		return svc.commands.SetUpAdmin(ctx, save)
	}
	if role.newAdminKey, err = adminkey.Make(b.settings.DataDir, setUpAdmin); err != nil {
		return role, fmt.Errorf("set up the admin account: %w", err)
	}
	reads, err := b.newQueries(log, pipeline, svc)
	if err != nil {
		return role, err
	}
	failedKeys := b.limitByAddress(limiter, "failures", b.settings.FailedKeyLimit)
	gate := admission.NewGate(svc.commands, b.settings.proxies(), failedKeys)
	reports := b.limitByAddress(limiter, "reports", b.settings.ReportLimit)
	anonymous := b.limitByAddress(limiter, "anonymous requests", b.settings.AnonymousLimit)
	role.api = api.New(api.Config{
		Commands:         svc.commands,
		Queries:          reads,
		Gate:             gate,
		Reports:          reports,
		Anonymous:        anonymous,
		BaseURL:          b.baseURL,
		Observer:         b.metrics,
		Logger:           b.logger,
		ChangeSigningKey: svc.notary.ChangeKey,
		AcknowledgeBreak: func(ctx context.Context, adminKey domain.APIKey, reason string) error {
			return svc.notary.Acknowledge(ctx, svc.prover, adminKey, reason)
		},
	})
	b.metrics.WatchIDs(func() (domain.ID, error) {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		block, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, log.guard, eventstore.IDStream)
		return block.End(), err
	})
	role.console, err = console.New(console.Config{
		Commands:      svc.commands,
		Queries:       reads,
		Gate:          gate,
		Reports:       reports,
		Anonymous:     anonymous,
		Provider:      b.identityProvider(),
		FailedSignOns: b.limitByAddress(limiter, "failed sign-ins", b.settings.FailedKeyLimit),
		URL:           b.consoleURL(),
		BaseURL:       b.baseURL,
		Observer:      b.metrics,
		Logger:        b.logger,
		Contact:       b.settings.Contact,
		SampleData:    b.settings.SampleData,
		Import:        upload.Importer{Commands: svc.commands, Queries: reads}.Import,
		Reference:     reference.New(api.Document(), b.baseURL, basePath),
		Epoch:         log.ledger.Epoch,
		// Every process on a log knows the permutation key, and no answer ever shows it.
		Secret: []byte(log.ledger.PermutationKey),
	})
	return role, err
}
