package esdb

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
)

// minKeepAlive is gRPC's least interval between pings, in milliseconds.
const minKeepAlive = 10_000

// configure reads a connection string. Its errors complete a sentence about the string, and never quote the password.
func configure(ctx context.Context, connectionString string, logger *slog.Logger) (client.Configuration, error) {
	var none client.Configuration
	scheme, address, _ := strings.Cut(connectionString, "://")
	switch scheme {
	case "esdb", "esdb+discover", "kurrentdb", "kurrentdb+discover":
		scheme = strings.Replace(scheme, "kurrentdb", "esdb", 1)
	default:
		return none, errors.New("must begin with esdb://, esdb+discover://, kurrentdb:// or kurrentdb+discover://")
	}
	// The client's errors quote the string, so it is never shown the credentials.
	user, address, err := cutCredentials(address)
	if err != nil {
		return none, err
	}
	hosts, query, _ := strings.Cut(address, "?")
	hosts = strings.TrimSuffix(hosts, "/")
	if !validHosts(hosts) {
		return none, errors.New(
			"must name hosts as host or host:port, separated by commas, with no path or IPv6 address",
		)
	}
	options, err := clientOptions(ctx, query, logger)
	if err != nil {
		return none, err
	}
	config, err := client.ParseConnectionString(scheme + "://" + hosts + "?" + options.Encode())
	if err != nil {
		return none, fmt.Errorf("is not valid: %w", err)
	}
	config.Username = user.Username()
	config.Password, _ = user.Password()
	// The pool does the retrying.
	config.MaxDiscoverAttempts, config.DiscoveryInterval = 1, 0
	config.Logger = func(_ client.LogLevel, format string, args ...any) {
		logger.Debug("the EventStoreDB client reports", "detail", fmt.Sprintf(format, args...))
	}
	return *config, check(config)
}

func cutCredentials(address string) (*url.Userinfo, string, error) {
	at := strings.LastIndex(address, "@")
	if at < 0 {
		return nil, address, nil
	}
	parsed, err := url.Parse("//" + address[:at] + "@host")
	if err != nil || strings.ContainsAny(address[:at], "/?#") {
		return nil, "", errors.New("must percent-encode the punctuation in its credentials, and any @ in its options")
	}
	// The client would silently send neither.
	if password, _ := parsed.User.Password(); password == "" || parsed.User.Username() == "" {
		return nil, "", errors.New("must have both a user name and a password, or neither")
	}
	return parsed.User, address[at+1:], nil
}

func validHosts(hosts string) bool {
	for address := range strings.SplitSeq(hosts, ",") {
		if !strings.Contains(address, ":") {
			address += ":2113"
		}
		host, port, err := net.SplitHostPort(address)
		if err != nil || host == "" || strings.ContainsAny(address, "/#[% ") {
			return false
		}
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return false
		}
	}
	return true
}

// clientOptions keeps the options that have an effect. It lets through nothing that
// the client's parser would warn of, because those warnings go to the global log.
func clientOptions(ctx context.Context, query string, logger *slog.Logger) (url.Values, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("must give its options as name=value, percent-encoded and joined by &")
	}
	for name := range options {
		switch strings.ToLower(name) {
		case "tls", "tlsverifycert", "tlscafile", "usercertfile", "userkeyfile", "gossiptimeout", "keepalivetimeout":
		case "keepaliveinterval":
			if ms, err := strconv.Atoi(options.Get(name)); err != nil || (ms != -1 && ms < minKeepAlive) {
				return nil, fmt.Errorf("must have a keepAliveInterval of at least %d, or -1", minKeepAlive)
			}
		default:
			logger.WarnContext(ctx, "an option of the EventStoreDB connection string is ignored", "option", name)
			options.Del(name)
		}
	}
	return options, nil
}

func check(config *client.Configuration) error {
	hasCertificate := config.UserCertFile != "" || config.UserKeyFile != ""
	switch {
	case config.DisableTLS && (config.Username != "" || hasCertificate):
		return errors.New("has credentials, which are never sent with tls=false: remove one or the other")
	case config.GossipTimeout < 1:
		return errors.New("must have a gossipTimeout of at least 1 second")
	case config.DnsDiscover && len(config.GossipSeeds) > 0:
		return errors.New("must name one host with +discover, or several without it")
	case hasCertificate:
		if _, err := tls.LoadX509KeyPair(config.UserCertFile, config.UserKeyFile); err != nil {
			return fmt.Errorf("needs a userCertFile and a userKeyFile that belong together: %w", err)
		}
	}
	return nil
}
