package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"linkledger/internal/app"
	"linkledger/internal/demo"
)

type demoCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to serve on (default ${default})."`
}

// BeforeReset is called by kong before it reads the settings of every command, where a bad one would stop the demo too.
func (*demoCommand) BeforeReset(parser *kong.Kong) error { return ignoreEnvironment(parser) }

func (c *demoCommand) Run(ctx context.Context, term terminal) (err error) {
	// Closing the terminal must not leave the folder behind either.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	dir, err := os.MkdirTemp("", "linkledger-demo-")
	if err != nil {
		return fmt.Errorf("make a temporary folder: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := c.serve(ctx, term, dir); err != nil && ctx.Err() == nil {
		return err
	}
	return nil // Being stopped halfway through the start is no failure.
}

func (c *demoCommand) serve(ctx context.Context, term terminal, dir string) error {
	var settings app.Settings
	err := kong.ApplyDefaults(&settings, kong.Vars{"data_dir": defaultDataDir}, kong.PostBuild(ignoreEnvironment))
	if err != nil {
		return err
	}
	settings.Listen = c.Listen
	settings.DataDir = dir
	settings.LogLevel = slog.LevelWarn
	settings.SampleData = true
	logger := settings.Logger(term.log)
	var keys []demo.Key
	err = app.WithEmbeddedStores(ctx, dir, logger, func(stores app.Stores) (err error) {
		keys, err = demo.Seed(ctx, stores, time.Now())
		return err
	})
	if err != nil {
		return fmt.Errorf("make the sample data: %w", err)
	}
	return app.Serve(ctx, settings, logger, func(started app.Started) {
		fmt.Fprint(term.out, demoBanner(started.Address, keys))
	})
}

// ignoreEnvironment keeps the settings of a real instance away from the demo.
func ignoreEnvironment(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if value, ok := node.(*kong.Value); ok {
			value.Tag.Envs = nil
		}
		return next(nil)
	})
}

func demoBanner(address string, keys []demo.Key) string {
	banner := "This is a demo: everything in it is sample data, and is deleted on exit.\n\n"
	banner += "Console: " + address + "/console/\n\nSign in with the key of a role:\n"
	for _, key := range keys {
		banner += fmt.Sprintf("  %-9s %s\n", key.Role, string(key.Secret))
	}
	return banner + "\nPress Ctrl-C to stop.\n"
}
