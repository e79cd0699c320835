//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

const (
	// linksOfAKind is how many links each row of the behaviour scenario has.
	linksOfAKind = 200
	defaultHost  = "s.example"
	secondHost   = "bolt.example"
	// targetsCost is the most that a link with 20 targets may cost, in plain links.
	targetsCost = 2
)

// browserHeaders are what Chrome sends from Germany besides its user agent, once a CDN has passed them on.
var browserHeaders = []string{
	"Accept-Language: de-DE,de;q=0.9,en-US;q=0.8,en;q=0.7",
	"Accept-Encoding: gzip, deflate, br, zstd",
	`Sec-Ch-Ua: "Google Chrome";v="131", "Chromium";v="131", "Not_A Brand";v="24"`,
	"Sec-Ch-Ua-Mobile: ?0",
	`Sec-Ch-Ua-Platform: "Windows"`,
	"Sec-Fetch-Dest: document",
	"Sec-Fetch-Mode: navigate",
	"Sec-Fetch-Site: cross-site",
	"Upgrade-Insecure-Requests: 1",
	"CF-IPCountry: DE",
}

// A linkKind is one row of the behaviour scenario.
type linkKind struct {
	name, host string
	targets    []wire.Target
	// leadsTo is where the benchmark's browser must be sent, if not to the link's own URL.
	leadsTo string
}

// twentyTargets all name the browser's system and device, so that none is ruled out by its first condition.
// Only the last can match, and does so if its language is the browser's.
func twentyTargets(lastLanguage string) (targets []wire.Target) {
	languages := strings.Fields("ar bg cs da el es et fi fr he hu it ja ko nl pl pt ro sv " + lastLanguage)
	for _, language := range languages {
		targets = append(targets, wire.Target{
			When: domain.TraitsText{OS: "windows", Device: "desktop", Country: "DE", Language: language},
			URL:  "https://www.example.com/articles/" + language,
		})
	}
	return targets
}

func behaviourScenario(ctx context.Context, r *run) error {
	s, err := r.freshStack(ctx, few)
	if err != nil {
		return err
	}
	second := fmt.Sprintf(`{"name":"bolt","hosts":[%q]}`, secondHost)
	err = s.backOffice.call(ctx, http.MethodPost, "/short-domains", second, http.StatusCreated, new(any))
	if err != nil {
		return err
	}
	p, err := r.startRedirects(ctx, s, "--base-url=https://"+defaultHost, "--trusted-proxies=127.0.0.1")
	if err != nil {
		return err
	}
	matching := twentyTargets("de")
	var rows []*contender
	for i, kind := range []linkKind{
		{name: "plain", host: defaultHost},
		{name: "plain, second domain", host: secondHost},
		{name: "20 targets, the last matches", host: defaultHost, targets: matching, leadsTo: matching[19].URL},
		{name: "20 targets, none matches", host: defaultHost, targets: twentyTargets("tr")},
	} {
		l := load{kind: zipf, links: linksOfAKind, first: few + i*linksOfAKind}
		l.headers = append([]string{"Host: " + kind.host}, browserHeaders...)
		for link := l.first; link < l.first+l.links; link++ {
			if err := kind.createAndCheck(ctx, s.backOffice, p, link, l.headers); err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
		}
		drain := func(ctx context.Context) error { return p.drain(ctx, s.backOffice) }
		rows = append(rows, r.contend(kind.name, p, l, drain))
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	if err := r.interleave(ctx, rows...); err != nil {
		return err
	}
	plain, elsewhere, last, none := rows[0], rows[1], rows[2], rows[3]
	printRows(
		row{plain, 1, 0},
		row{elsewhere, elsewhere.byCPU(plain), sameSpeed},
		row{last, last.byCPU(plain), 1.0 / targetsCost},
		row{none, none.byCPU(plain), 1.0 / targetsCost},
	)
	return nil
}

// createAndCheck makes a link of this kind, and visits it as the load will, which also caches it.
func (k linkKind) createAndCheck(ctx context.Context, api, redirects *product, link int, headers []string) error {
	fields := map[string]any{"url": destinationOf(link), "alias": codeOf(link)}
	if k.host != defaultHost {
		fields["shortDomain"] = k.host
	}
	if k.targets != nil {
		fields["targets"] = k.targets
	}
	if err := api.createLink(ctx, fields); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, redirects.url+"/"+string(codeOf(link)), nil)
	if err != nil {
		return err
	}
	request.Host = k.host
	request.Header.Set("User-Agent", browser)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	want := destinationOf(link)
	if k.leadsTo != "" {
		want = domain.Destination(k.leadsTo)
	}
	got, err := exchange(redirects.client, request)
	if err == nil && got.location != want {
		err = fmt.Errorf("/%s answered %d %q, not 302 %q", codeOf(link), got.status, got.location, want)
	}
	return err
}

func (p *product) createLink(ctx context.Context, fields map[string]any) error {
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return p.call(ctx, http.MethodPost, "/links", string(body), http.StatusCreated, new(any))
}
