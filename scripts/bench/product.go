//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// A product is a running `linkledger serve`.
type product struct {
	*process
	url, metricsURL, key string
	client               *http.Client
}

func (r *run) serve(ctx context.Context, s *stores, place placement, flags ...string) (*product, error) {
	addresses, err := freeAddresses(ctx, 2)
	if err != nil {
		return nil, err
	}
	p := &product{
		url:        "http://" + addresses[0],
		metricsURL: "http://" + addresses[1],
		key:        r.adminKey,
		client:     newClient(),
	}
	p.process, err = r.start(ctx, strings.Join(append([]string{"linkledger serve"}, flags...), " "), place,
		append(slices.Clone(s.env), "LINKLEDGER_ADMIN_KEY="+p.key),
		append([]string{r.binary, "serve", "--listen", addresses[0], "--metrics-listen", addresses[1]}, flags...),
		func() bool { return answers(ctx, p.url+"/readyz", http.StatusOK) })
	// A connection that never sent a request would hold up the shutdown.
	r.atEnd.add(func() error {
		p.client.CloseIdleConnections()
		return nil
	})
	return p, err
}

// call makes a request of the API, which must answer with the status.
func (p *product) call(ctx context.Context, method, path, body string, status int, into any) error {
	got, err := send(ctx, p.client, method, p.url+"/api/v1"+path, p.key, strings.NewReader(body))
	if err != nil {
		return err
	}
	if got.status != status {
		return fmt.Errorf("%s %s answered %d: %s", method, path, got.status, tail(got.body))
	}
	return json.Unmarshal(got.body, into)
}

// private reads from the metrics address.
func (p *product) private(ctx context.Context, path string) ([]byte, error) {
	got, err := send(ctx, p.client, http.MethodGet, p.metricsURL+path, "", nil)
	if err == nil && got.status != http.StatusOK {
		err = fmt.Errorf("%s answered %d", path, got.status)
	}
	return got.body, err
}

func (p *product) scrape(ctx context.Context) (metrics, error) {
	text, err := p.private(ctx, "/metrics")
	return parseMetrics(string(text)), err
}

// catchUp waits until every projection of the process has held the whole log, at some time after the call.
func (p *product) catchUp(ctx context.Context) error {
	began := time.Now()
	return await(ctx, "the projections have caught up", 20*time.Minute, 100*time.Millisecond, func() (bool, error) {
		waited := time.Since(began).Seconds()
		m, err := p.scrape(ctx)
		if err != nil {
			return false, err
		}
		lags := m.values("projection_lag_seconds", "")
		if len(lags) == 0 || m.sum("projection_halted") > 0 {
			return false, errors.New("a projection has halted, or none reports its lag")
		}
		return slices.Max(lags) < waited, nil
	})
}

// drain waits until each click that the process served is stored or dropped. It must be the worker's only source.
func (p *product) drain(ctx context.Context, worker *product) error {
	return await(ctx, "the clicks are stored", 5*time.Minute, 100*time.Millisecond, func() (bool, error) {
		m, err := p.scrape(ctx)
		published := m.sum("clicks_published_total")
		if err != nil || published+m.sum("clicks_dropped_total") < m.sum("clicks_served_total") {
			return false, err
		}
		if worker != p {
			m, err = worker.scrape(ctx)
		}
		return m.sum("clicks_stored_total")+m.sumOf("clicks_dropped_total", "too_late") >= published, err
	})
}

// storedClicks counts through the stats API, a few seconds at a time so that no request runs out of time.
func (p *product) storedClicks(ctx context.Context, from, to time.Time) (total float64, err error) {
	const slice = 5 * time.Second
	for ; from.Before(to); from = from.Add(slice) {
		until := from.Add(min(slice, to.Sub(from)))
		var stats struct{ Clicks, BotClicks float64 }
		path := "/stats?from=" + from.UTC().Format(time.RFC3339Nano) + "&to=" + until.UTC().Format(time.RFC3339Nano)
		if err := p.call(ctx, http.MethodGet, path, "", http.StatusOK, &stats); err != nil {
			return 0, err
		}
		total += stats.Clicks + stats.BotClicks
	}
	return total, nil
}
