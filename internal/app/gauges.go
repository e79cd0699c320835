package app

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions/webhooks"
	"linkledger/projections"
	"linkledger/queries"
	redismodel "linkledger/readmodels/resolution/redis"
)

// gauges measure the stores themselves, so that an api process can tell of a worker that is elsewhere, or is gone.
func (p *process) gauges() ([]queries.Gauge, error) {
	gauges := []queries.Gauge{
		p.projectionGauge(dashboardName, "Lists, searches and queues", p.tables),
		p.withSigning(p.projectionGauge(auditName, "Proofs and checkpoints", p.prover.Tree)),
	}
	if p.reserve != nil {
		gauges = append(gauges, p.diskGauge())
	}
	if p.settings.Redis != "" {
		client, err := p.openRedis()
		if err != nil {
			return nil, err
		}
		gauges = append(
			gauges,
			p.projectionGauge(
				resolutionName, "Links in Redis, for redirects", redismodel.New(client, p.ledger.Epoch, p.log),
			),
		)
	}
	if db := p.clickHouse; db != nil {
		gauges = append(
			gauges, p.projectionGauge(analyticsName, "Links in ClickHouse", db.Links(p.ledger.Epoch, p.log, false)),
		)
	}
	if p.recorder != nil {
		gauges = append(
			gauges,
			queries.Gauge{
				Name:    "clicks",
				Purpose: "Served by this process, and not yet passed on",
				Unit:    "click",
				Read:    p.readRecorder,
			},
		)
	}
	if p.clickStream != nil {
		gauges = append(gauges, queries.Gauge{
			Name: "click stream", Purpose: "Clicks in Redis, not yet stored", Unit: "message",
			Read: func(ctx context.Context) (queries.Reading, error) {
				backlog, err := p.clickStream.Backlog(ctx)
				reading := queries.Reading{Waiting: backlog.Messages, Lag: backlog.Lag}
				if backlog.Poisoned > 0 {
					reading.Warning = fmt.Sprintf(
						"Messages that could not be read: %d. See linkledger poison list.", backlog.Poisoned,
					)
				}
				return reading, err
			},
		})
	}
	gauges = append(gauges, p.webhookGauge())
	if p.clickStore != nil {
		gauges = append(gauges, p.earlierClicksGauge())
	}
	return append(gauges, p.feedGauges()...), nil
}

func (p *process) projectionGauge(name, purpose string, model projections.Model) queries.Gauge {
	return queries.Gauge{
		Name:    name,
		Purpose: purpose,
		Unit:    "event",
		Read: func(ctx context.Context) (queries.Reading, error) {
			status, err := projections.StatusOf(ctx, p.log, model)
			return queries.Reading{
				Waiting: int64(status.Behind),
				AtLeast: status.MoreBehind,
				Lag:     status.Lag,
				Halted:  status.Halted,
			}, err
		},
	}
}

func (p *process) readRecorder(context.Context) (queries.Reading, error) {
	reading := queries.Reading{Waiting: int64(p.recorder.Waiting()), Lag: p.recorder.Lag()}
	if dropped := p.recorder.Counts.BufferFull.Load() + p.recorder.Counts.StreamFull.Load(); dropped > 0 {
		reading.Warning = fmt.Sprintf("Clicks dropped since this process started: %d.", dropped)
	}
	return reading, nil
}

func (p *process) webhookGauge() queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		deliveries, err := eventstore.Load[domain.Deliveries](ctx, p.log, eventstore.DeliveryStream)
		if deliveries.Paused() {
			return queries.Reading{Halted: "they are " + webhooks.PausedNotice}, nil
		}
		return queries.Reading{}, err
	}
	return queries.Gauge{Name: "webhooks", Purpose: "Whether deliveries may go on", Read: read}
}
