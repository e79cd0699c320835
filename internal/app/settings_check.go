package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers"
)

const (
	minAdminKeyLength = 24
	minBudget         = time.Second
)

// check refuses settings that cannot work, before anything is opened.
func (s Settings) check() error {
	if err := cmp.Or(s.checkMail(), s.checkSignOn(), s.checkKafka(), s.checkStandby()); err != nil {
		return err
	}
	if _, err := domain.ParseSchemes(s.DestinationSchemes); err != nil {
		return flagError("--destination-schemes", err)
	}
	if _, err := s.cors(); err != nil {
		return err
	}
	switch {
	case s.AdminKey != "" && len(s.AdminKey) < minAdminKeyLength:
		return fmt.Errorf(
			"LINKLEDGER_ADMIN_KEY has %d characters; it needs at least %d", len(s.AdminKey), minAdminKeyLength,
		)
	case strings.ContainsFunc(string(s.AdminKey), func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("LINKLEDGER_ADMIN_KEY must be printable ASCII with no spaces or line breaks, " +
			"since it is sent in a header")
	case time.Duration(s.TakedownBudget) < minBudget:
		return fmt.Errorf("--takedown-budget must be at least %s", minBudget)
	case time.Duration(s.EdgeMaxAge) > time.Duration(s.TakedownBudget):
		return errors.New("--edge-max-age is counted inside --takedown-budget, so it cannot be longer")
	case time.Duration(s.ScanInterval) < time.Second || time.Duration(s.FeedInterval) < time.Second:
		return errors.New("--scan-interval and --feed-interval must be at least 1s")
	case s.CacheMB == 0 || s.ClickStreamMB == 0:
		return errors.New("--cache-mb and --click-stream-mb must be at least 1")
	case s.MaxConnections < 1:
		return errors.New("--max-connections must be at least 1")
	case time.Duration(s.ClickRetention) < 24*time.Hour:
		return errors.New("--click-retention must be at least 1d")
	case s.Roles.split() && s.EventStore == "":
		return errors.New("split --roles cannot use the SQLite log, " +
			"which belongs to one process; set --event-store to an esdb:// or postgres:// URL")
	case s.Roles.split() && s.usesSQLiteDashboard():
		return errors.New("split --roles cannot use the SQLite dashboard, " +
			"which belongs to one process; api and worker need --postgres")
	case s.Roles.split() && s.usesSQLiteClicks():
		return errors.New("split --roles cannot use the SQLite click store, which belongs to one process; " +
			"api and worker need --clickhouse, and redirect needs that, --redis or --click-stream, " +
			"unless --clicks=off")
	case s.RootRedirect != "" && !isWebAddress(s.RootRedirect):
		return errors.New("--root-redirect must be a whole http or https address, such as https://example.org/")
	case s.RootRedirect != "" && strings.TrimRight(s.RootRedirect, "/") == strings.TrimRight(s.BaseURL, "/"):
		return errors.New("--root-redirect is the same as --base-url, so / would lead to itself")
	case s.ConsoleURL != "" && !isConsoleAddress(s.ConsoleURL):
		return errors.New("--console-url must be a whole http or https address that ends in /console")
	case s.BaseURL != "":
		_, err := parseBaseURL(s.BaseURL)
		return err
	}
	return nil
}

func (s Settings) cors() (handlers.CORS, error) {
	policy, err := handlers.NewCORS(s.CORSOrigins)
	if err != nil {
		return policy, fmt.Errorf("--cors-origins: %w", err)
	}
	return policy, nil
}

func isHTTP(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && isHTTP(address) && !strings.Contains(text, " ")
}

func isConsoleAddress(text string) bool {
	return isWebAddress(text) && strings.HasSuffix(strings.TrimRight(text, "/"), "/console")
}

var basePathPattern = regexp.MustCompile(`^(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*$`)

// parseBaseURL gives the base URL with no final slash.
func parseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || !isHTTP(base) || base.User != nil || strings.ContainsAny(text, "?#") {
		return nil, errors.New("--base-url must be an http or https address with no query, " +
			"such as https://s.example or https://example.org/go")
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(base.Path, "/"), "/")
	if !basePathPattern.MatchString(base.Path) || first == "api" || first == "console" {
		return nil, errors.New("the path of --base-url may hold only letters, " +
			"digits and -._~, and must not begin with /api or /console")
	}
	return base, nil
}
