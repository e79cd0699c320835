package sqldb

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A Server is what a PostgreSQL address leads to: its one host, or whichever of several is the primary.
type Server struct {
	config *pgxpool.Config
	// hosts is nil if there is only one.
	hosts *hosts
}

func parseAddress(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if invalid, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		invalid.ConnString = "the address" // The driver cannot always find the password in it.
	}
	return config, err
}

// OpenServer reads an address. It does not need any host to be up.
func OpenServer(url string) (*Server, error) {
	config, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	server := &Server{config: config}
	if all := hostsOf(&config.ConnConfig.Config); len(all) > 1 {
		probing := config.ConnConfig.Config.Copy()
		probing.ConnectTimeout = cmp.Or(probing.ConnectTimeout, defaultConnectTimeout)
		server.hosts = watchHosts(probing, all)
	}
	return server, nil
}

// CountHosts reads an address, and gives how many different hosts it names.
func CountHosts(url string) (int, error) {
	config, err := parseAddress(url)
	if err != nil {
		return 0, err
	}
	return len(hostsOf(&config.ConnConfig.Config)), nil
}

// Aim points the configuration of one new connection at the host to use now.
func (s *Server) Aim(ctx context.Context, config *pgx.ConnConfig) error {
	if s.hosts == nil {
		return nil
	}
	return s.hosts.aim(ctx, &config.Config)
}

// Close ends the Server's own connections, and not those of its pools.
func (s *Server) Close() error {
	if s.hosts != nil {
		s.hosts.close()
	}
	return nil
}
