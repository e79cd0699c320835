//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/valyala/fasthttp"
)

// nginxConfig takes what is inside the http block.
const nginxConfig = `daemon off;
master_process off; # The one process is the worker.
pid nginx.pid;
events { worker_connections 4096; }
http {
  access_log off;
  keepalive_requests 1000000000;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  %s
}
`

// A baseline is a server that sends every visitor to one place.
type baseline struct {
	*process
	url string
}

// serveBare is the least that fasthttp can do for a redirect with our headers.
func serveBare(address string) error {
	location := string(destinationOf(0))
	redirect := func(exchange *fasthttp.RequestCtx) {
		exchange.Response.Header.Set("Location", location)
		exchange.Response.Header.Set("Referrer-Policy", "no-referrer")
		exchange.Response.Header.Set("Cache-Control", "no-store")
		exchange.SetStatusCode(http.StatusFound)
	}
	server := fasthttp.Server{Handler: redirect, NoDefaultServerHeader: true, NoDefaultContentType: true}
	return server.ListenAndServe(address)
}

func (r *run) startBare(ctx context.Context) (baseline, error) {
	return r.startBaseline(ctx, "bare fasthttp", underTest, func(address string) ([]string, error) {
		self, err := os.Executable()
		return []string{self, "-bare", address}, err
	})
}

func (r *run) startNginx(ctx context.Context) (baseline, error) {
	return r.startBaseline(ctx, "nginx", underTest, func(address string) ([]string, error) {
		return r.nginxCommand(fmt.Sprintf(`server { listen %s; return 302 "%s"; }`, address, destinationOf(0)))
	})
}

func (r *run) nginxCommand(servers string) ([]string, error) {
	config := filepath.Join(r.dir, "nginx.conf")
	return []string{nginxProgram(), "-p", r.dir, "-c", config, "-e", "stderr"},
		os.WriteFile(config, fmt.Appendf(nil, nginxConfig, servers), 0o600)
}

func (r *run) startBaseline(
	ctx context.Context, name string, place placement, commandFor func(address string) ([]string, error),
) (baseline, error) {
	addresses, err := freeAddresses(ctx, 1)
	if err != nil {
		return baseline{}, err
	}
	args, err := commandFor(addresses[0])
	if err != nil {
		return baseline{}, err
	}
	url := "http://" + addresses[0]
	redirects := func() bool { return answers(ctx, url+"/"+string(codeOf(0)), http.StatusFound) }
	p, err := r.start(ctx, name, place, nil, args, redirects)
	return baseline{process: p, url: url}, err
}

// contendAsBaseline makes a row of a baseline.
func (r *run) contendAsBaseline(name string, b baseline, l load) *contender {
	return &contender{name: name, round: func(ctx context.Context, seconds int) (sample, error) {
		return r.observe(ctx, b.process, b.url, l, seconds, func() error { return nil })
	}}
}
