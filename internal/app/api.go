package app

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/api"
	"linkledger/handlers/auth"
	"linkledger/handlers/console"
	"linkledger/handlers/reference"
	"linkledger/internal/datadir/adminkey"
	"linkledger/internal/reactions/webhooks"
	"linkledger/review"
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
	shortURLs, err := domain.NewShortURLReader(p.started.BaseURL)
	if err != nil {
		return fmt.Errorf("--base-url is %w", err)
	}
	history, stats := p.prover.Reader, p.clickQueries()
	desk := review.Desk{Log: p.log, Dashboard: p.queries, Audit: history, Contacts: contacts{p.side}}
	gate := auth.Gate{
		Commands:   p.commands,
		Proxies:    p.settings.proxies(),
		FailedKeys: p.limit("failures", p.settings.FailedKeyLimit),
	}
	reports := p.limit("reports", p.settings.ReportLimit)
	p.router.API = api.New(api.Config{
		Commands:         p.commands,
		Dashboard:        p.queries,
		Audit:            history,
		Clicks:           stats,
		Desk:             desk,
		Prover:           p.prover,
		Gate:             gate,
		Reports:          reports,
		BaseURL:          p.started.BaseURL,
		Observer:         p.metrics,
		Logger:           p.logger,
		AcknowledgeBreak: p.acknowledgeBreak,
		ChangeSigningKey: p.notary.ChangeKey,
		ShortURLs:        shortURLs,
		WebhookStatus: func(ctx context.Context, hook domain.Webhook) (int, string, error) {
			return webhooks.Status(ctx, p.log, p.side, p.ledger.Epoch, hook)
		},
	})
	p.metrics.WatchIDs(func() (domain.ID, error) {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		block, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, p.log, eventstore.IDStream)
		return block.End(), err
	})
	gauges, err := p.gauges()
	if err != nil {
		return err
	}
	p.router.Console, err = console.New(console.Config{
		Commands:   p.commands,
		Dashboard:  p.queries,
		Audit:      history,
		Clicks:     stats,
		Desk:       desk,
		Prover:     p.prover,
		Gate:       gate,
		Reports:    reports,
		BaseURL:    p.started.BaseURL,
		Observer:   p.metrics,
		Logger:     p.logger,
		Contact:    p.settings.Contact,
		SampleData: p.settings.SampleData,
		Gauges:     gauges,
		Import:     p.importUpload,
		Reference:  reference.New(api.Document(), p.started.BaseURL, p.router.BasePath),
		ShortURLs:  shortURLs,
		Epoch:      p.ledger.Epoch,
		// It is the one secret that every process on a log shares, and that no answer ever holds.
		Secret: []byte(p.ledger.PermutationKey),
	})
	return err
}
