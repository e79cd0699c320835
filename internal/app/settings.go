// Package app wires the parts of a process together by hand, and runs it.
package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"time"

	"linkledger/domain"
)

const (
	minAdminKeyLength = 24
	minBudget         = time.Second
)

// Settings are the flags of serve, which the commands that work on the stores share.
type Settings struct {
	Listen  string `default:"127.0.0.1:8080" env:"LINKLEDGER_LISTEN" placeholder:"ADDR" help:"Address to serve on (default ${default})."`
	BaseURL string `name:"base-url" env:"LINKLEDGER_BASE_URL" placeholder:"URL" help:"Public address that short links begin with; it may have a path (default: the listen address)."`
	DataDir string `default:"${data_dir}" env:"LINKLEDGER_DATA_DIR" placeholder:"DIR" help:"Folder for the SQLite files, the first admin key, saved feeds and unsent clicks (default ${default})."`

	Roles       Roles  `default:"redirect,api,worker" env:"LINKLEDGER_ROLES" placeholder:"ROLE" help:"What this process does (default ${default})."`
	EventStore  string `env:"LINKLEDGER_EVENT_STORE" placeholder:"URL" help:"The log: esdb://... or postgres://... (default: SQLite in the data folder)."`
	Postgres    string `env:"LINKLEDGER_POSTGRES" placeholder:"URL" help:"The dashboard: postgres://... (default: SQLite in the data folder)."`
	Redis       string `env:"LINKLEDGER_REDIS" placeholder:"URL" help:"The shared resolution model: redis://... (default: none)."`
	ClickHouse  string `name:"clickhouse" env:"LINKLEDGER_CLICKHOUSE" placeholder:"URL" help:"The click store: clickhouse://... (default: SQLite in the data folder)."`
	ClickStream string `env:"LINKLEDGER_CLICK_STREAM" placeholder:"URL" help:"The Redis that carries clicks (default: --redis, or else in process)."`

	Clicks         string   `default:"on" enum:"on,off" env:"LINKLEDGER_CLICKS" placeholder:"on|off" help:"Whether clicks are counted (default ${default})."`
	ClickRetention Duration `default:"30d" env:"LINKLEDGER_CLICK_RETENTION" placeholder:"TIME" help:"How long single clicks are kept; daily totals are kept for ever (default ${default})."`
	ClickStreamMB  uint32   `name:"click-stream-mb" default:"128" env:"LINKLEDGER_CLICK_STREAM_MB" placeholder:"N" help:"Size in MiB at which the stream drops new clicks (default ${default})."`
	GeoIP          string   `name:"geoip" env:"LINKLEDGER_GEOIP" placeholder:"FILE" help:"A .mmdb file that gives visitors' countries."`
	TrustedProxies Networks `env:"LINKLEDGER_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For and country headers are believed, or none (default: when listening on loopback, the last X-Forwarded-For entry alone)."`
	CountryHeaders []string `default:"CF-IPCountry,CloudFront-Viewer-Country" env:"LINKLEDGER_COUNTRY_HEADERS" placeholder:"NAME" help:"Where a trusted proxy states the country (default ${default})."`

	AdminKey domain.APIKey `env:"LINKLEDGER_ADMIN_KEY" placeholder:"KEY" help:"An admin's key, of 24 characters or more. Without it, the first start makes one."`
	Contact  string        `env:"LINKLEDGER_CONTACT" placeholder:"TEXT" help:"How to reach the operator, shown on public pages."`

	RootRedirect string `env:"LINKLEDGER_ROOT_REDIRECT" placeholder:"URL" help:"Where a visit to / is sent (default: the console)."`
	ConsoleURL   string `name:"console-url" env:"LINKLEDGER_CONSOLE_URL" placeholder:"URL" help:"Where public pages link to for the console (default: /console under --base-url)."`
	// SampleData makes the console say that nothing in it is real.
	SampleData bool `kong:"-"`

	TakedownBudget           Duration `default:"60s" env:"LINKLEDGER_TAKEDOWN_BUDGET" placeholder:"TIME" help:"No state older than this is ever served (default ${default})."`
	PurgeDeletedAfter        Duration `default:"30d" env:"LINKLEDGER_PURGE_DELETED_AFTER" placeholder:"TIME" help:"How long a deleted link can be restored; 0 is for ever (default ${default})."`
	PurgeExpiredAfter        Duration `default:"0" env:"LINKLEDGER_PURGE_EXPIRED_AFTER" placeholder:"TIME" help:"How long an expired link can be renewed (default: for ever)."`
	AllowPrivateDestinations bool     `env:"LINKLEDGER_ALLOW_PRIVATE_DESTINATIONS" help:"Accept links to loopback, private and link-local addresses."`
	CacheMB                  uint32   `name:"cache-mb" default:"256" env:"LINKLEDGER_CACHE_MB" placeholder:"N" help:"Size of the process's link cache, in MiB (default ${default})."`

	AuditDir      string `env:"LINKLEDGER_AUDIT_DIR" placeholder:"DIR" help:"Folder of the signing key, which api and worker processes must share (default: audit, in the data folder)."`
	CheckpointDir string `env:"LINKLEDGER_CHECKPOINT_DIR" placeholder:"DIR" help:"Folder that gets a signed checkpoint each hour, to be kept elsewhere (default: none)."`

	Defences `embed:"" group:"Defences against abuse"`

	MetricsListen string     `env:"LINKLEDGER_METRICS_LISTEN" placeholder:"ADDR" help:"Address to serve Prometheus /metrics on (default: none)."`
	LogLevel      slog.Level `default:"info" env:"LINKLEDGER_LOG_LEVEL" placeholder:"LEVEL" help:"debug, info, warn or error (default ${default})."`
	LogFormat     string     `default:"text" enum:"text,json" env:"LINKLEDGER_LOG_FORMAT" placeholder:"FORMAT" help:"text or json (default ${default})."`
}

// check refuses settings that cannot work, before anything is opened.
func (s Settings) check() error {
	switch {
	case s.AdminKey != "" && len(s.AdminKey) < minAdminKeyLength:
		return fmt.Errorf(
			"LINKLEDGER_ADMIN_KEY has %d characters; it needs at least %d", len(s.AdminKey), minAdminKeyLength,
		)
	case strings.ContainsFunc(string(s.AdminKey), func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New(
			"LINKLEDGER_ADMIN_KEY must be printable ASCII with no spaces or line breaks, since it is sent in a header",
		)
	case time.Duration(s.TakedownBudget) < minBudget:
		return fmt.Errorf("--takedown-budget must be at least %s", minBudget)
	case time.Duration(s.EdgeMaxAge) > time.Duration(s.TakedownBudget):
		return errors.New("--edge-max-age is counted inside --takedown-budget, so it cannot be longer")
	case time.Duration(s.ScanInterval) < time.Second || time.Duration(s.FeedInterval) < time.Second:
		return errors.New("--scan-interval and --feed-interval must be at least 1s")
	case s.CacheMB == 0 || s.ClickStreamMB == 0:
		return errors.New("--cache-mb and --click-stream-mb must be at least 1")
	case time.Duration(s.ClickRetention) < 24*time.Hour:
		return errors.New("--click-retention must be at least 1d")
	case s.Roles.split() && s.EventStore == "":
		return errors.New(
			"split --roles cannot use the SQLite log, which belongs to one process; set --event-store to an esdb:// or postgres:// URL",
		)
	case s.Roles.split() && s.Roles.needDashboard() && s.Postgres == "":
		return errors.New(
			"split --roles cannot use the SQLite dashboard, which belongs to one process; api and worker need --postgres",
		)
	case s.Roles.split() && s.needsClickStore() && s.ClickHouse == "":
		return errors.New("split --roles cannot use the SQLite click store, which belongs to one process; " +
			"api and worker need --clickhouse, and redirect needs that or --redis, unless --clicks=off")
	case s.RootRedirect != "" && !isWebAddress(s.RootRedirect):
		return errors.New("--root-redirect must be a whole http or https address, such as https://example.org/")
	case s.RootRedirect != "" && strings.TrimRight(s.RootRedirect, "/") == strings.TrimRight(s.BaseURL, "/"):
		return errors.New("--root-redirect is the same as --base-url, so / would lead to itself")
	case s.ConsoleURL != "" && (!isWebAddress(s.ConsoleURL) || !strings.HasSuffix(strings.TrimRight(s.ConsoleURL, "/"), "/console")):
		return errors.New("--console-url must be a whole http or https address that ends in /console")
	case s.BaseURL != "":
		_, err := parseBaseURL(s.BaseURL)
		return err
	}
	return nil
}

// usesSQLite reports whether the process keeps any part in the data folder.
func (s Settings) usesSQLite() bool {
	return s.EventStore == "" || s.Roles.needDashboard() && s.Postgres == "" ||
		s.needsClickStore() && s.ClickHouse == ""
}

func (s Settings) countsClicks() bool { return s.Clicks == "on" }

// clickStream gives the Redis that carries clicks. With none, a process stores its own.
func (s Settings) clickStream() string { return cmp.Or(s.ClickStream, s.Redis) }

func (s Settings) needsClickStore() bool {
	return s.countsClicks() && (s.Roles.API || s.Roles.Worker || s.clickStream() == "")
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" &&
		!strings.Contains(text, " ")
}

var basePathPattern = regexp.MustCompile(`^(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*$`)

// parseBaseURL gives the base URL with no final slash.
func parseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil ||
		strings.ContainsAny(text, "?#") {
		return nil, errors.New(
			"--base-url must be an http or https address with no query, such as https://s.example or https://example.org/go",
		)
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(base.Path, "/"), "/")
	if !basePathPattern.MatchString(base.Path) || first == "api" || first == "console" {
		return nil, errors.New(
			"the path of --base-url may hold only letters, digits and -._~, and must not begin with /api or /console",
		)
	}
	return base, nil
}

func (s Settings) retention() domain.Retention {
	return domain.Retention{Deleted: time.Duration(s.PurgeDeletedAfter), Expired: time.Duration(s.PurgeExpiredAfter)}
}

// poll is how often followers look at the log without a hint: often enough to renew a watermark many times in one
// budget.
func (s Settings) poll() time.Duration {
	return min(500*time.Millisecond, time.Duration(s.TakedownBudget)/8)
}

// Logger makes the process's logger.
func (s Settings) Logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	if s.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}
