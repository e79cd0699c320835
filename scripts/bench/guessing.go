//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	protectedLinks = 16
	// guessers is how many wrong passwords are under way at once.
	guessers = 64
)

// guesses are wrong passwords, each from an address of its own.
type guesses struct {
	redirects    *product
	client       *http.Client
	sent, judged atomic.Int64
}

func guessingScenario(ctx context.Context, r *run) error {
	s, err := r.freshStack(ctx, few)
	if err != nil {
		return err
	}
	for link := few; link < few+protectedLinks; link++ {
		fields := map[string]any{"url": destinationOf(link), "alias": codeOf(link), "password": "the right one"}
		if err := s.backOffice.createLink(ctx, fields); err != nil {
			return err
		}
	}
	// With no limit on tries, only the share of the CPU holds the guessers back.
	p, err := r.startRedirects(ctx, s, "--rate-limits=off")
	if err != nil {
		return err
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	g := &guesses{redirects: p, client: newClient()}
	defer g.client.CloseIdleConnections()
	quiet := r.contendForVisits("nobody guessing", p, s.backOffice, few)
	disturbed := r.contendForVisits(fmt.Sprint(guessers, " guessing"), p, s.backOffice, few)
	g.accompany(disturbed)
	if err := r.interleave(ctx, quiet, disturbed); err != nil {
		return err
	}
	if g.judged.Load() == 0 {
		return errors.New("no guess was judged")
	}
	printRows(row{quiet, 1, 0}, row{disturbed, disturbed.byRate(quiet), 0})
	p99 := func(s sample) float64 { return millis(s.p99) }
	fmt.Printf("p99 is %.2f times as long; %d guesses were sent, and %d judged\n",
		disturbed.median(p99)/quiet.median(p99), g.sent.Load(), g.judged.Load())
	return nil
}

// accompany guesses during each of a contender's rounds.
func (g *guesses) accompany(c *contender) {
	alone := c.round
	c.round = func(ctx context.Context, seconds int) (sample, error) {
		guessing, stop := context.WithCancel(ctx)
		var group errgroup.Group
		for range guessers {
			group.Go(func() error {
				for guessing.Err() == nil {
					if err := g.guess(guessing); err != nil && guessing.Err() == nil {
						return err
					}
				}
				return nil
			})
		}
		s, err := alone(ctx, seconds)
		stop()
		return s, errors.Join(err, group.Wait())
	}
}

func (g *guesses) guess(ctx context.Context) error {
	number := int(g.sent.Add(1))
	url := g.redirects.url + "/" + string(codeOf(few+number%protectedLinks))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader("password=wrong"))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", browser)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", number/256%256, number%256))
	got, err := exchange(g.client, request)
	switch {
	case err != nil:
		return err
	case got.status == http.StatusForbidden:
		g.judged.Add(1)
	case got.status != http.StatusServiceUnavailable:
		return fmt.Errorf("a wrong password was answered %d", got.status)
	}
	return nil
}
