//go:build linux

package main

import (
	"context"
	"fmt"
	"strings"
)

// proxyServers takes the product's address and the proxy's.
const proxyServers = `upstream product { server %s; keepalive 128; }
  server {
    listen %s;
    location / {
      proxy_pass http://product;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Host $host;
      proxy_set_header X-Forwarded-For $remote_addr;
    }
  }`

// mixedScenario shows what it costs for the two engines to take turns on a proxy's connections.
func mixedScenario(ctx context.Context, r *run) error {
	p, err := r.startEmbedded(ctx, "--rate-limits=off")
	if err != nil {
		return err
	}
	proxy, err := r.startBaseline(ctx, "nginx", helper, func(address string) ([]string, error) {
		return r.nginxCommand(fmt.Sprintf(proxyServers, strings.TrimPrefix(p.url, "http://"), address))
	})
	if err != nil {
		return err
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	behind := *p
	behind.url = proxy.url
	withCalls := func(name string, percent int) *contender {
		l := load{kind: mixed, links: few, apiPercent: percent}
		return r.contend(name, &behind, l, func(ctx context.Context) error { return p.drain(ctx, p) })
	}
	const percent = 5
	visits := withCalls("visits", 0)
	both := withCalls("1 call in 20", percent)
	calls := withCalls("API calls", 100)
	if err := r.interleave(ctx, visits, both, calls); err != nil {
		return err
	}
	printRows(row{visits, 1, 0}, row{both, both.byCPU(visits), 0}, row{calls, calls.byCPU(visits), 0})
	apart := ((100-percent)*visits.median(sample.microsEach) + percent*calls.median(sample.microsEach)) / 100
	fmt.Printf("the mix costs %.2f times its requests sent apart\n", both.median(sample.microsEach)/apart)
	return nil
}
