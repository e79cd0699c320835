// Package core gives tests the real commands and queries over SQLite files, with no process around them.
package core

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"linkledger/wire"

	"linkledger/audit"
	auditsqlite "linkledger/audit/sqlite"
	"linkledger/clicks"
	clicksqlite "linkledger/clicks/sqlite"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/reactions/webhooks"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/queries"
	"linkledger/readmodels/dashboard"
	dashboardsqlite "linkledger/readmodels/dashboard/sqlite"
	"linkledger/readmodels/shortdomains"
)

// BaseURL is what a Core's short URLs begin with.
const BaseURL = "https://short.example"

// A Core is a new service that lasts as long as its test. Its read models are brought up to date before each command
// answers. No job runs, so a sweep blocks nothing, and a webhook gets only tests until RunWebhooks.
type Core struct {
	Commands *commands.Service
	Queries  *queries.Service
	// QueriesConfig made Queries. Change a copy to test a service with gauges, a quota or no clicks.
	QueriesConfig queries.Config
	// Admin is the first account. NewAccount makes others.
	Admin  Account
	Log    testlog.Log
	Clicks clicks.Store
	Side   *sidetable.Table
	Signer *signing.Notary
	// Webhooks has the clock and the policy of the commands.
	Webhooks *webhooks.Service

	t          testing.TB
	catchingUp sync.Mutex
	models     []projections.Model
}

// An Account is a caller and its key.
type Account struct {
	domain.Caller
	APIKey domain.APIKey
}

// New makes a Core, with any changes to the settings of its commands.
func New(t testing.TB, changes ...func(*commands.Config)) *Core {
	t.Helper()
	return NewAt(t, BaseURL, changes...)
}

// NewAt is New with another base URL.
func NewAt(t testing.TB, baseURL string, changes ...func(*commands.Config)) *Core {
	t.Helper()
	ctx, dir := t.Context(), t.TempDir()
	c := &Core{t: t, Log: testlog.New(t)}
	c.Log.Store = erasure.Mask(c.Log.Store)
	started, err := commands.StartLog(ctx, c.Log)
	c.check(err)

	tables, err := dashboardsqlite.Open(ctx, filepath.Join(dir, "dashboard.db"), started.Epoch, nil)
	c.check(err)
	t.Cleanup(func() { _ = tables.Close() })
	tree, err := auditsqlite.Open(ctx, filepath.Join(dir, "audit.db"), started.Epoch)
	c.check(err)
	t.Cleanup(func() { _ = tree.Close() })
	clickStore, err := clicksqlite.Open(ctx, filepath.Join(dir, "clicks.db"))
	c.check(err)
	t.Cleanup(func() { _ = clickStore.Close() })
	c.models = []projections.Model{tables, tree}
	c.Clicks = clickStore
	lists := dashboard.NewQueries(tables, c.Log)
	c.Side, err = sidetable.OpenSQLite(ctx, filepath.Join(dir, "side.db"))
	c.check(err)
	t.Cleanup(func() { _ = c.Side.Close() })

	destinations, err := domain.NewDestinationPolicy(baseURL, false)
	c.check(err)
	shortURLs, err := domain.NewShortURLs(baseURL)
	c.check(err)
	shortDomains, err := shortdomains.Load(ctx, c.Log, shortURLs, time.Minute)
	c.check(err)
	config := commands.Config{
		ShortURLs:    shortURLs,
		Store:        c.Log,
		Log:          started,
		Destinations: destinations,
		Links:        lists,
		Admins:       lists,
		Sweeps:       lists,
		Reports:      lists,
		AllReports:   lists,
		Members:      lists,
		Holdings:     lists,
		Contacts:     c.Side,
		Emails:       c.Side,
		Appended: func(records []eventstore.Record) {
			shortDomains.Invalidate(records)
			c.CatchUp()
		},
	}
	for _, change := range changes {
		change(&config)
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	c.Webhooks = webhooks.New(webhooks.Config{
		Log:      c.Log,
		Side:     c.Side,
		Epoch:    started.Epoch,
		Policy:   config.WebhookPolicy,
		KeyLapse: config.KeyLapse,
		Poll:     20 * time.Millisecond,
		Logger:   slog.New(slog.DiscardHandler),
		Now:      config.Now,
	})
	config.Webhooks = c.Webhooks
	c.Commands, err = commands.New(config)
	c.check(err)

	c.Signer = signing.New(signing.Config{
		Dir:          filepath.Join(dir, "audit"),
		Log:          c.Log,
		Commands:     c.Commands,
		InheritedKey: func(context.Context) (domain.PublicKey, error) { return "", nil },
	})
	c.check(c.Signer.Start(ctx))
	c.QueriesConfig = queries.Config{
		Log:           c.Log,
		Dashboard:     lists,
		Prover:        audit.Prover{Reader: audit.NewReader(c.Log), Tree: tree, Notary: c.Signer},
		Contacts:      c.Side,
		Emails:        c.Side,
		Receipts:      domain.Receipts{Secret: started.PermutationKey, ConsoleURL: baseURL + "/console"},
		ShortDomains:  shortDomains,
		Clicks:        &clicks.Reader{Store: clickStore},
		Overwrites:    true,
		WebhookStatus: c.Webhooks.Status,
	}
	c.Queries = queries.New(c.QueriesConfig)

	adminKey, err := c.Commands.SetUpAdmin(ctx, func(domain.APIKey) error { return nil })
	c.check(err)
	c.Admin = c.accountOf(adminKey)
	return c
}

// NewAccount makes an account with the roles, and a key for it.
func (c *Core) NewAccount(name string, roles ...domain.Role) Account {
	c.t.Helper()
	input := wire.CreateAccount{Name: name}
	for _, role := range roles {
		input.Roles = append(input.Roles, string(role))
	}
	_, key, err := c.Commands.CreateAccount(c.t.Context(), c.Admin.APIKey, input)
	c.check(err)
	return c.accountOf(key)
}

// NewTeam makes a team, and updates the caller of its manager.
func (c *Core) NewTeam(name string, manager *Account) domain.TeamID {
	c.t.Helper()
	team, err := c.Commands.CreateTeam(c.t.Context(), manager.APIKey, wire.NameTeam{Name: name})
	c.check(err)
	*manager = c.accountOf(manager.APIKey)
	return team.ID
}

// RunWebhooks starts a worker that delivers to webhooks. It runs until it is stopped, or the test ends.
func (c *Core) RunWebhooks() (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	hooks := c.Webhooks
	var running sync.WaitGroup
	running.Go(func() { hooks.Run(ctx) })
	running.Go(func() { projections.NewRunner(c.Log, hooks.OwnersCollector(), hooks.Poll, hooks.Logger).Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	c.t.Cleanup(stop)
	return stop
}

// CatchUp brings the read models up to date. A test needs it only after writing to Log itself.
func (c *Core) CatchUp() {
	c.catchingUp.Lock()
	defer c.catchingUp.Unlock()
	for _, model := range c.models {
		// This can run on a server's goroutine, which must not call Fatal.
		if err := c.apply(model); err != nil {
			c.t.Errorf("catch up with the log: %v", err)
		}
	}
}

func (c *Core) apply(model projections.Model) error {
	ctx := context.WithoutCancel(c.t.Context())
	progress, err := model.Progress(ctx)
	if err != nil {
		return err
	}
	records, err := c.Log.ReadAll(ctx, progress.Bookmark.Position, 1<<30)
	if err != nil || len(records) == 0 {
		return err
	}
	return model.Apply(ctx, progress.Bookmark, records)
}

func (c *Core) accountOf(key domain.APIKey) Account {
	c.t.Helper()
	caller, err := c.Commands.Authenticate(c.t.Context(), key)
	c.check(err)
	return Account{Caller: caller, APIKey: key}
}

func (c *Core) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
