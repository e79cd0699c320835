// Package edge tells a cache that takes PURGE, such as Varnish, to forget the redirects of links that have changed.
package edge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
)

const (
	// settleTime lets redirect processes hear of a change first. Otherwise the CDN could fetch the old answer again.
	settleTime       = 250 * time.Millisecond
	purgeTimeout     = 5 * time.Second
	purgesAtOnce     = 16
	maxResponseBytes = 64 << 10
)

type purger struct {
	template  template
	shortURLs func(context.Context) (domain.ShortURLs, error)
	client    *http.Client
}

// Purger gives a Reaction that sends PURGE for each changed link: to the address with {code} replaced, or else with
// the link's path added, for each of its hosts. The address may hold a password, so no error repeats it.
func Purger(address string, shortURLs func(context.Context) (domain.ShortURLs, error)) (reactions.Reaction, error) {
	p := purger{template: template(address), shortURLs: shortURLs, client: &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			MaxIdleConnsPerHost: purgesAtOnce,
			IdleConnTimeout:     time.Minute,
		},
		Timeout:       purgeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if _, err := p.template.filled("code"); err != nil {
		return nil, err
	}
	return p.react, nil
}

func (p purger) react(ctx context.Context, records []eventstore.Record) error {
	changed := map[domain.Code]bool{}
	var newest eventstore.Record
	for _, record := range records {
		// Before a link is created its answer is an error, and those are never cached.
		code, isLink := record.Stream.Link()
		if isLink && record.Type != (domain.LinkCreated{}).Type() {
			changed[code] = true
			newest = record
		}
	}
	if len(changed) == 0 {
		return nil
	}
	select {
	case <-time.After(timeToSettle(newest)):
	case <-ctx.Done():
		return ctx.Err()
	}
	ours, err := p.shortURLs(ctx)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(purgesAtOnce)
	for code := range changed {
		group.Go(func() error {
			if err := p.purge(ctx, ours, code); err != nil {
				return fmt.Errorf("purge %s from the edge: %w", code, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// timeToSettle is at most settleTime, whatever the clock of the record's writer said.
func timeToSettle(record eventstore.Record) time.Duration {
	var envelope eventstore.Envelope
	if json.Unmarshal(record.Envelope, &envelope) != nil {
		return settleTime
	}
	return min(settleTime, time.Until(envelope.Time.Add(settleTime)))
}

func (p purger) purge(ctx context.Context, ours domain.ShortURLs, code domain.Code) error {
	places, err := p.template.placesOf(ours, code)
	if err != nil {
		return err
	}
	var failures []error
	for _, place := range places {
		failures = append(failures, p.send(ctx, place, code))
	}
	return errors.Join(failures...)
}

func (p purger) send(ctx context.Context, to place, code domain.Code) error {
	request, err := http.NewRequestWithContext(ctx, "PURGE", to.address, nil)
	if err != nil {
		return withoutAddress(err)
	}
	if to.host != "" {
		request.Host = string(to.host)
	}
	request.Header.Set("Surrogate-Key", "link-"+string(code))
	response, err := p.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes) // Only so that the connection can be used again.
	if to.host != "" && response.StatusCode == http.StatusMisdirectedRequest {
		return nil // This cache does not serve that host, so it holds nothing for it.
	}
	// Some caches answer 404 when they held nothing.
	if response.StatusCode/100 != 2 && response.StatusCode != http.StatusNotFound {
		return fmt.Errorf("it answered %d", response.StatusCode)
	}
	return nil
}

func withoutAddress(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
