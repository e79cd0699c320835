// Package app holds the settings, and wires the parts of a process together by hand.
//
// Serve keeps the ports, and puts a process behind them. The order in which a process is built is in assemble.go.
// The open_*.go files open stores, and the cmd_*.go files give the other commands the stores that they work on.
package app

import (
	"cmp"
	"io"
	"log/slog"
	"time"

	"linkledger/domain"
	"linkledger/internal/datadir"
	"linkledger/internal/limits"
)

// Settings are the flags of serve, which the commands that work on the stores share.
type Settings struct {
	Listen  string `default:"127.0.0.1:8080" env:"LINKLEDGER_LISTEN" placeholder:"ADDR" help:"Address to serve on (default ${default})."`
	BaseURL string `name:"base-url" env:"LINKLEDGER_BASE_URL" placeholder:"URL" help:"Public address that short links begin with; it may have a path (default: the listen address)."`
	DataDir string `default:"${data_dir}" env:"LINKLEDGER_DATA_DIR" placeholder:"DIR" help:"Folder for the SQLite files, the first admin key, saved feeds and unsent clicks (default ${default})."`

	Roles             Roles  `default:"redirect,api,worker" env:"LINKLEDGER_ROLES" placeholder:"ROLE" help:"What this process does (default ${default})."`
	EventStore        string `env:"LINKLEDGER_EVENT_STORE" placeholder:"URL" help:"The log: esdb://... or postgres://..., with one host or several (default: SQLite in the data folder)."`
	EventStoreReplica string `env:"LINKLEDGER_EVENT_STORE_REPLICA" placeholder:"URL" help:"A PostgreSQL standby of the log, near this process, that visits read first (default: none)."`
	Postgres          string `env:"LINKLEDGER_POSTGRES" placeholder:"URL" help:"The dashboard: postgres://..., with one host or several (default: SQLite in the data folder)."`
	Redis             string `env:"LINKLEDGER_REDIS" placeholder:"URL" help:"The shared resolution model: redis://..., redis+sentinel://... or redis+cluster://... (default: none)."`
	ClickHouse        string `name:"clickhouse" env:"LINKLEDGER_CLICKHOUSE" placeholder:"URL" help:"The click store: clickhouse://... (default: SQLite in the data folder)."`
	ClickStream       string `env:"LINKLEDGER_CLICK_STREAM" placeholder:"URL" help:"What carries clicks: a Redis, as for --redis, or kafka://... (default: --redis, or else in process)."`

	Clicks         string   `default:"on" enum:"on,off" env:"LINKLEDGER_CLICKS" placeholder:"on|off" help:"Whether clicks are counted (default ${default})."`
	ClickRetention Duration `default:"30d" env:"LINKLEDGER_CLICK_RETENTION" placeholder:"TIME" help:"How long single clicks are kept; daily totals are kept for ever (default ${default})."`
	ClickStreamMB  uint32   `name:"click-stream-mb" default:"128" env:"LINKLEDGER_CLICK_STREAM_MB" placeholder:"N" help:"Size in MiB at which a stream in Redis drops new clicks (default ${default})."`
	GeoIP          string   `name:"geoip" env:"LINKLEDGER_GEOIP" placeholder:"FILE" help:"A .mmdb file that gives visitors' countries, and perhaps their cities."`
	TrustedProxies Networks `env:"LINKLEDGER_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For and country headers are believed, or none (default: when listening on loopback, the last X-Forwarded-For entry alone)."`
	CountryHeaders []string `default:"CF-IPCountry,CloudFront-Viewer-Country" env:"LINKLEDGER_COUNTRY_HEADERS" placeholder:"NAME" help:"Where a trusted proxy states the country (default ${default})."`

	AdminKey domain.APIKey `env:"LINKLEDGER_ADMIN_KEY" placeholder:"KEY" help:"An admin's key, of 24 characters or more. Without it, the first start makes one."`
	Contact  string        `env:"LINKLEDGER_CONTACT" placeholder:"TEXT" help:"How to reach the operator, shown on public pages."`

	RootRedirect string   `env:"LINKLEDGER_ROOT_REDIRECT" placeholder:"URL" help:"Where a visit to / is sent (default: the console)."`
	ConsoleURL   string   `name:"console-url" env:"LINKLEDGER_CONSOLE_URL" placeholder:"URL" help:"Where public pages link to for the console (default: /console under --base-url)."`
	CORSOrigins  []string `name:"cors-origins" env:"LINKLEDGER_CORS_ORIGINS" placeholder:"ORIGIN" help:"Origins whose pages may call the API with a key, such as https://app.example, or * (default: none)."`
	// SampleData makes the console say that nothing in it is real.
	SampleData bool `kong:"-"`

	TakedownBudget           Duration `default:"60s" env:"LINKLEDGER_TAKEDOWN_BUDGET" placeholder:"TIME" help:"No state older than this is ever served (default ${default})."`
	PurgeDeletedAfter        Duration `default:"30d" env:"LINKLEDGER_PURGE_DELETED_AFTER" placeholder:"TIME" help:"How long a deleted link can be restored; 0 is for ever (default ${default})."`
	PurgeExpiredAfter        Duration `default:"0" env:"LINKLEDGER_PURGE_EXPIRED_AFTER" placeholder:"TIME" help:"How long an expired link can be renewed (default: for ever)."`
	AllowPrivateDestinations bool     `env:"LINKLEDGER_ALLOW_PRIVATE_DESTINATIONS" help:"Accept links to loopback, private and link-local addresses."`
	WebhookPrivateNetworks   Networks `env:"LINKLEDGER_WEBHOOK_PRIVATE_NETWORKS" placeholder:"CIDR" help:"Private addresses that every owner's webhooks may reach, and read answers from (default: none)."`
	DestinationSchemes       []string `env:"LINKLEDGER_DESTINATION_SCHEMES" placeholder:"SCHEME" help:"Schemes that links may lead to besides http and https, such as tel,mailto,market."`
	CacheMB                  uint32   `name:"cache-mb" default:"256" env:"LINKLEDGER_CACHE_MB" placeholder:"N" help:"Size of the process's link cache, in MiB (default ${default})."`
	MaxConnections           int      `default:"8192" env:"LINKLEDGER_MAX_CONNECTIONS" placeholder:"N" help:"How many clients' connections are kept, if the limit on open files allows; past it, idle ones are closed (default ${default})."`

	EncryptionKeyFile string `env:"LINKLEDGER_ENCRYPTION_KEY_FILE" placeholder:"FILE" notempty:"" help:"A file with what 'linkledger encryption-key' prints. It seals private values at rest; a lost key is lost links."`

	AuditDir      string `env:"LINKLEDGER_AUDIT_DIR" placeholder:"DIR" help:"Folder of the signing key, which api and worker processes must share (default: audit, in the data folder)."`
	CheckpointDir string `env:"LINKLEDGER_CHECKPOINT_DIR" placeholder:"DIR" help:"Folder that gets a signed checkpoint each hour, to be kept elsewhere (default: none)."`
	PublicAudit   bool   `env:"LINKLEDGER_PUBLIC_AUDIT" help:"Give the public key, checkpoints and consistency proofs to anyone, with no API key."`

	AbuseSettings  `embed:"" group:"Defences against abuse"`
	PeopleSettings `embed:"" group:"People"`
	MailSettings   `embed:"" group:"Mail"`

	MetricsListen string     `env:"LINKLEDGER_METRICS_LISTEN" placeholder:"ADDR" help:"Address to serve Prometheus /metrics on (default: none)."`
	LogLevel      slog.Level `default:"info" env:"LINKLEDGER_LOG_LEVEL" placeholder:"LEVEL" help:"debug, info, warn or error (default ${default})."`
	LogFormat     string     `default:"text" enum:"text,json" env:"LINKLEDGER_LOG_FORMAT" placeholder:"FORMAT" help:"text or json (default ${default})."`
}

// AbuseSettings are the settings of moderation, scanning, limits and edge caches.
type AbuseSettings struct {
	IndependentAppeals bool `env:"LINKLEDGER_INDEPENDENT_APPEALS" help:"Bar whoever made a block from deciding the appeal against it."`

	Feeds           []string `name:"feed" env:"LINKLEDGER_FEED" placeholder:"FILE|URL" help:"A list of bad URLs or hosts; repeat it, or use commas."`
	FeedInterval    Duration `default:"30m" env:"LINKLEDGER_FEED_INTERVAL" placeholder:"TIME" help:"How often feeds are loaded again (default ${default})."`
	ScanInterval    Duration `default:"1d" env:"LINKLEDGER_SCAN_INTERVAL" placeholder:"TIME" help:"How often every link is scanned (default ${default})."`
	SafeBrowsingKey string   `env:"LINKLEDGER_SAFE_BROWSING_KEY" placeholder:"KEY" help:"A Google Safe Browsing API key (default: not used)."`
	SafeBrowsingURL string   `name:"safe-browsing-url" default:"https://safebrowsing.googleapis.com" env:"LINKLEDGER_SAFE_BROWSING_URL" placeholder:"URL" help:"Its endpoint, for a proxy."`

	SafeBrowsingQuota uint32   `default:"10000" env:"LINKLEDGER_SAFE_BROWSING_QUOTA" placeholder:"N" help:"Its requests a day, to share among accounts and scans; 0 is no limit (default ${default})."`
	URLhausKey        string   `name:"urlhaus-key" env:"LINKLEDGER_URLHAUS_KEY" placeholder:"KEY" help:"An abuse.ch Auth-Key, sent only with feeds on URLhaus's own hosts."`
	Shorteners        []string `env:"LINKLEDGER_SHORTENERS" placeholder:"+HOST|-HOST|none" help:"Changes to the list of shorteners that links may not lead to."`
	DNSCheck          bool     `name:"dns-check" env:"LINKLEDGER_DNS_CHECK" help:"Refuse hosts that resolve to private addresses."`
	DNSServer         string   `name:"dns-server" env:"LINKLEDGER_DNS_SERVER" placeholder:"ADDR" help:"The DNS server for --dns-check (default: the system's)."`

	RateLimits        string       `default:"on" enum:"on,off" env:"LINKLEDGER_RATE_LIMITS" placeholder:"on|off" help:"Whether the quotas and limits below apply (default ${default})."`
	Tiers             limits.Tiers `default:"standard:rate=3000/m,links=100000,aliases=10000" env:"LINKLEDGER_TIERS" placeholder:"TIER:..." help:"Quotas by tier, joined by semicolons (default ${default})."`
	ChangeLimit       limits.Rate  `default:"3000/m" env:"LINKLEDGER_CHANGE_LIMIT" placeholder:"RATE" help:"One account's changes to its links (default ${default})."`
	LinkChangeLimit   limits.Rate  `default:"600/h" env:"LINKLEDGER_LINK_CHANGE_LIMIT" placeholder:"RATE" help:"Changes to one link by its owner (default ${default})."`
	SignInLimit       limits.Rate  `default:"60/m" env:"LINKLEDGER_SIGN_IN_LIMIT" placeholder:"RATE" help:"One account's sign-ins to the console (default ${default})."`
	MissLimit         limits.Rate  `default:"300/m" env:"LINKLEDGER_MISS_LIMIT" placeholder:"RATE" help:"404s for one address (default ${default})."`
	FailedKeyLimit    limits.Rate  `default:"30/m" env:"LINKLEDGER_FAILED_KEY_LIMIT" placeholder:"RATE" help:"Bad keys from one address (default ${default})."`
	PasswordLimit     limits.Rate  `default:"30/h" env:"LINKLEDGER_PASSWORD_LIMIT" placeholder:"RATE" help:"Wrong passwords of links from one address (default ${default})."`
	LinkPasswordLimit limits.Rate  `default:"300/h" env:"LINKLEDGER_LINK_PASSWORD_LIMIT" placeholder:"RATE" help:"Wrong passwords for one link, from all addresses (default ${default})."`
	ReportLimit       limits.Rate  `default:"30/h" env:"LINKLEDGER_REPORT_LIMIT" placeholder:"RATE" help:"Reports from one address (default ${default})."`
	LinkReportLimit   limits.Rate  `default:"60/h" env:"LINKLEDGER_LINK_REPORT_LIMIT" placeholder:"RATE" help:"Reports of one link, from all addresses (default ${default})."`

	EdgeMaxAge   Duration `default:"0" env:"LINKLEDGER_EDGE_MAX_AGE" placeholder:"TIME" help:"How long a CDN may cache a redirect (default: not at all)."`
	EdgePurgeURL string   `name:"edge-purge-url" env:"LINKLEDGER_EDGE_PURGE_URL" placeholder:"URL" help:"Where a PURGE is sent for each link that changes."`
}

func (s Settings) dir() datadir.Dir { return datadir.Dir(s.DataDir) }

func (s Settings) signingDir() string { return cmp.Or(s.AuditDir, s.dir().Signing()) }

// usesSQLite reports whether the process keeps any store in the data folder.
func (s Settings) usesSQLite() bool {
	return s.EventStore == "" || s.usesSQLiteDashboard() || s.usesSQLiteClicks()
}

func (s Settings) usesSQLiteDashboard() bool { return s.Roles.needDashboard() && s.Postgres == "" }

func (s Settings) usesSQLiteClicks() bool { return s.needsClickStore() && s.ClickHouse == "" }

func (s Settings) countsClicks() bool { return s.Clicks == "on" }

// hasClickStream reports whether Redis or Kafka carries the clicks. With none, a process stores its own.
func (s Settings) hasClickStream() bool { return s.ClickStream != "" || s.Redis != "" }

func (s Settings) needsClickStore() bool {
	return s.countsClicks() && (s.Roles.API || s.Roles.Worker || !s.hasClickStream())
}

func (s Settings) retention() domain.Retention {
	return domain.Retention{Deleted: time.Duration(s.PurgeDeletedAfter), Expired: time.Duration(s.PurgeExpiredAfter)}
}

// poll is how often followers read the log when it signals no change: often enough to renew a watermark many times
// within one takedown budget.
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
