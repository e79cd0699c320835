//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

const (
	// A window lasts at least windowLength, with windowMargin before its fault and after the recovery from it.
	windowLength = 5 * time.Second
	windowMargin = 500 * time.Millisecond

	steadyCreators = 4
	createPause    = 10 * time.Millisecond
	// There is one visitor, so that any visit which is held up shows as a gap.
	visitPause = time.Millisecond
)

// traffic is light and steady, so that a gap in it comes from a fault and not from a queue.
type traffic struct {
	api, redirects *product
	// creates counts those that were sent, which gives each its own destination.
	creates atomic.Int64

	mu           sync.Mutex
	acknowledged []createdLink
}

type createdLink struct {
	Code domain.Code
	URL  domain.Destination
}

// A window is what the clients saw around one fault.
type window struct {
	from, to time.Time
	// promotion is the time from the kill until another server had taken over.
	promotion       time.Duration
	creates, visits *outcomes
}

// outcomes are those of one kind of request.
type outcomes struct {
	mu        sync.Mutex
	successes []time.Time
	failures  int
}

// repeat sends one request after another until stop is closed. The last is left to finish, so that it is counted.
func (o *outcomes) repeat(stop <-chan struct{}, pause time.Duration, request func() (succeeded bool)) {
	for {
		o.record(request())
		select {
		case <-stop:
			return
		case <-time.After(pause):
		}
	}
}

func (o *outcomes) record(succeeded bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if succeeded {
		o.successes = append(o.successes, time.Now())
	} else {
		o.failures++
	}
}

func (o *outcomes) succeededAfter(moment time.Time) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.successes) > 0 && o.successes[len(o.successes)-1].After(moment)
}

// longestGap is the longest time in the window with no success.
func (w window) longestGap(o *outcomes) (longest time.Duration) {
	times := slices.Concat([]time.Time{w.from}, o.successes, []time.Time{w.to})
	for i := 1; i < len(times); i++ {
		longest = max(longest, times[i].Sub(times[i-1]))
	}
	return longest
}

// watch sends creates and visits for one window, and strikes in it unless strike is nil.
func (t *traffic) watch(ctx context.Context, strike func(context.Context) error) (w window, err error) {
	w = window{from: time.Now(), creates: new(outcomes), visits: new(outcomes)}
	stop := make(chan struct{})
	var clients sync.WaitGroup
	for range steadyCreators {
		clients.Go(func() { w.creates.repeat(stop, createPause, func() bool { return t.create(ctx) }) })
	}
	clients.Go(func() {
		visits := 0
		w.visits.repeat(stop, visitPause, func() bool {
			visits++
			return t.leadsTo(ctx, codeOf(visits%few), destinationOf(visits%few))
		})
	})
	w.promotion, err = w.strikeAndRecover(ctx, strike)
	close(stop)
	clients.Wait()
	w.to = time.Now()
	return w, err
}

// strikeAndRecover returns when the window should end. It gives the time that the strike took.
func (w window) strikeAndRecover(ctx context.Context, strike func(context.Context) error) (time.Duration, error) {
	time.Sleep(windowMargin)
	var took time.Duration
	if strike != nil {
		began := time.Now()
		if err := strike(ctx); err != nil {
			return 0, err
		}
		took = time.Since(began)
	}
	settled := time.Now().Add(windowMargin)
	return took, await(ctx, "creates and visits succeed again", time.Minute, 10*time.Millisecond, func() (bool, error) {
		recovered := w.creates.succeededAfter(settled) && w.visits.succeededAfter(settled)
		return recovered && time.Since(w.from) >= windowLength, nil
	})
}

func (t *traffic) create(ctx context.Context) (acknowledged bool) {
	destination := destinationOf(few + int(t.creates.Add(1)))
	var link createdLink
	body := fmt.Sprintf(`{"url":%q}`, destination)
	if t.api.call(ctx, http.MethodPost, "/links", body, http.StatusCreated, &link) != nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acknowledged = append(t.acknowledged, createdLink{Code: link.Code, URL: destination})
	return true
}

func (t *traffic) leadsTo(ctx context.Context, code domain.Code, destination domain.Destination) bool {
	got, err := t.redirects.visit(ctx, code)
	return err == nil && got.status == http.StatusFound && got.location == destination
}

// holds asks both the API, which reads the log itself, and the redirect process.
func (t *traffic) holds(ctx context.Context, link createdLink) bool {
	var stored createdLink
	err := t.api.call(ctx, http.MethodGet, "/links/"+string(link.Code), "", http.StatusOK, &stored)
	return err == nil && stored == link && t.leadsTo(ctx, link.Code, link.URL)
}
