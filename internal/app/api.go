package app

import (
	"context"
	"fmt"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/api"
	"linkledger/handlers/auth"
	"linkledger/handlers/console"
	"linkledger/handlers/reference"
	"linkledger/internal/datadir/adminkey"
	"linkledger/internal/reactions/webhooks"
	"linkledger/queries"
)

// addAPI gives the API and the console the same commands, queries and limits.
func (p *process) addAPI(ctx context.Context) error {
	if p.settings.BaseURL == "" && !p.settings.Roles.Redirect {
		p.logger.WarnContext(ctx, "short URLs will name this process, which does not redirect; set --base-url")
	}
	var err error
	p.started.NewAdminKey, err = adminkey.Make(
		p.settings.DataDir,
		func(save func(domain.APIKey) error) (domain.APIKey, error) {
			return p.commands.SetUpAdmin(ctx, save)
		},
	)
	if err != nil {
		return fmt.Errorf("set up the admin account: %w", err)
	}
	p.reads, err = p.newQueries()
	if err != nil {
		return err
	}
	gate := auth.Gate{
		Commands:   p.commands,
		Proxies:    p.settings.proxies(),
		FailedKeys: p.limit("failures", p.settings.FailedKeyLimit),
	}
	reports := p.limit("reports", p.settings.ReportLimit)
	p.router.API = api.New(api.Config{
		Commands:         p.commands,
		Queries:          p.reads,
		Gate:             gate,
		Reports:          reports,
		BaseURL:          p.started.BaseURL,
		Observer:         p.metrics,
		Logger:           p.logger,
		AcknowledgeBreak: p.acknowledgeBreak,
		ChangeSigningKey: p.notary.ChangeKey,
	})
	p.metrics.WatchIDs(func() (domain.ID, error) {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		block, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, p.log, eventstore.IDStream)
		return block.End(), err
	})
	p.router.Console, err = console.New(console.Config{
		Commands:   p.commands,
		Queries:    p.reads,
		Gate:       gate,
		Reports:    reports,
		BaseURL:    p.started.BaseURL,
		Observer:   p.metrics,
		Logger:     p.logger,
		Contact:    p.settings.Contact,
		SampleData: p.settings.SampleData,
		Import:     p.importUpload,
		Reference:  reference.New(api.Document(), p.started.BaseURL, p.router.BasePath),
		Epoch:      p.ledger.Epoch,
		// It is the one secret that every process on a log shares, and that no answer ever holds.
		Secret: []byte(p.ledger.PermutationKey),
	})
	return err
}

func (p *process) newQueries() (*queries.Service, error) {
	shortURLs, err := domain.NewShortURLReader(p.started.BaseURL)
	if err != nil {
		return nil, fmt.Errorf("--base-url is %w", err)
	}
	gauges, err := p.gauges()
	config := queries.Config{
		Log:       p.log,
		Dashboard: p.queries,
		Prover:    p.prover,
		Contacts:  contacts{p.side},
		ShortURLs: shortURLs,
		Quota:     p.quota,
		Gauges:    gauges,
		WebhookStatus: func(ctx context.Context, hook domain.Webhook) (int, string, error) {
			return webhooks.Status(ctx, p.log, p.side, p.ledger.Epoch, hook)
		},
	}
	if p.clickStore != nil {
		config.Clicks = &clicks.Reader{Store: p.clickStore, Backlogs: p.clickBacklogs()}
	}
	return queries.New(config), err
}
