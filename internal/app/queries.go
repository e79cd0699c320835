package app

import (
	"linkledger/clicks"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/metrics/gauges"
	"linkledger/internal/recovery"
	"linkledger/queries"
	redismodel "linkledger/readmodels/resolution/redis"
)

// newQueries makes the reads of the API and the console.
func (b *builder) newQueries(log servedLog, pipeline clickPipeline, svc services) (*queries.Service, error) {
	status, err := b.newGauges(log, pipeline, svc)
	if err != nil {
		return nil, err
	}
	config := queries.Config{
		Log:          log.guard,
		Dashboard:    svc.lists,
		Prover:       svc.prover,
		Contacts:     svc.side,
		Emails:       svc.side,
		KeyUses:      svc.keyUses,
		Receipts:     b.receipts(log),
		ShortDomains: svc.domains,
		Quota:        svc.quota,
		Gauges:       status,
		Overwrites:   b.overwriter != nil,

		PublicAudit:   b.settings.PublicAudit,
		WebhookStatus: svc.webhooks.Status,
	}
	if pipeline.store != nil {
		config.Clicks = &clicks.Reader{Store: pipeline.store, Backlogs: clickBacklogs(pipeline, svc.clickUpkeep)}
	}
	return queries.New(config), nil
}

// newGauges lists the rows of the status page, in their order.
func (b *builder) newGauges(log servedLog, pipeline clickPipeline, svc services) ([]queries.Gauge, error) {
	tree := gauges.Projection(auditName, "Proofs and checkpoints", log.guard, svc.tree)
	rows := []queries.Gauge{
		gauges.Projection(dashboardName, "Lists, searches and queues", log.guard, svc.tables),
		gauges.WithSigning(tree, keyCheck(svc.notary), signing.Refusals{Table: svc.side}),
	}
	if log.disk.reserve != nil {
		rows = append(rows, gauges.Disk(log.disk.reserve))
	}
	if b.settings.Redis != "" {
		client, err := b.openRedis(recovery.Resolution, log.monitor)
		if err != nil {
			return nil, err
		}
		model := redismodel.New(client, log.ledger.Epoch, log.guard, b.sealer)
		rows = append(rows, gauges.Projection(resolutionName, "Links in Redis, for redirects", log.guard, model))
	}
	if pipeline.clickHouse != nil {
		views := pipeline.clickHouse.Links(log.ledger.Epoch, log.guard, false)
		rows = append(rows, gauges.Projection(analyticsName, "Links in ClickHouse", log.guard, views))
	}
	if pipeline.recorder != nil {
		rows = append(rows, gauges.Recorder(pipeline.recorder, pipeline.refusals))
	}
	if pipeline.stream != nil {
		rows = append(rows, gauges.ClickStream(pipeline.stream))
	}
	rows = append(rows, gauges.Webhooks(log.guard), b.mailGauge(log, svc), gauges.Erasures(erasureMarks(log, svc)))
	if pipeline.store != nil {
		rows = append(rows, gauges.EarlierClicks(pipeline.spool, svc.clickUpkeep.register, svc.clickUpkeep.move))
	}
	return append(rows, gauges.Feeds(svc.screen.Feeds)...), nil
}
