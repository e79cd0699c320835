//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

const nginxConfig = `daemon off;
master_process off; # The one process is the worker.
pid nginx.pid;
events {}
http {
  access_log off;
  keepalive_requests 1000000000;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen %s;
    return 302 "%s";
  }
}
`

// serveBare is the least that net/http can do for a redirect.
func serveBare(address string) error {
	location := string(destinationOf(0))
	redirect := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusFound)
	})
	return http.ListenAndServe(address, redirect) //nolint:gosec // The baseline is the default settings.
}

func (r *run) startBare(ctx context.Context) (*contender, error) {
	return r.startBaseline(ctx, "bare net/http", func(address string) ([]string, error) {
		self, err := os.Executable()
		return []string{self, "-bare", address}, err
	})
}

func (r *run) startNginx(ctx context.Context) (*contender, error) {
	return r.startBaseline(ctx, "nginx", func(address string) ([]string, error) {
		config := filepath.Join(r.dir, "nginx.conf")
		return []string{nginxProgram(), "-p", r.dir, "-c", config, "-e", "stderr"},
			os.WriteFile(config, fmt.Appendf(nil, nginxConfig, address, destinationOf(0)), 0o600)
	})
}

func (r *run) startBaseline(
	ctx context.Context, name string, commandFor func(address string) ([]string, error),
) (*contender, error) {
	addresses, err := freeAddresses(ctx, 1)
	if err != nil {
		return nil, err
	}
	args, err := commandFor(addresses[0])
	if err != nil {
		return nil, err
	}
	url := "http://" + addresses[0]
	p, err := r.start(
		ctx, name, underTest, nil, args,
		func() bool { return answers(ctx, url+"/"+string(codeOf(0)), http.StatusFound) },
	)
	return &contender{name: name, round: func(ctx context.Context, seconds int) (sample, error) {
		return r.observe(ctx, p, url, load{kind: zipf, links: few}, seconds, func() error { return nil })
	}}, err
}
