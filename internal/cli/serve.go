package cli

import (
	"context"
	"fmt"
	"os"

	"linkledger/internal/app"
	"linkledger/internal/datadir/adminkey"
)

type serveCommand struct {
	app.Settings `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, term terminal) error {
	tuneScheduler()
	return app.Serve(ctx, c.Settings, c.Logger(term.log), func(started app.Started) {
		banner := "Linkledger is serving at " + started.Address + "\n"
		if started.BaseURL != started.Address {
			banner += "Short links begin with " + started.BaseURL + "/\n"
		}
		if started.MetricsAddress != "" {
			banner += "Metrics are at " + started.MetricsAddress + "/metrics\n"
		}
		if started.NotServed != nil {
			banner += "It answers 503, because " + started.NotServed.Error() + ".\n"
		} else if c.Roles.API {
			banner += "Console: " + started.Address + "/console/\n" + c.firstSteps(term, started)
		}
		fmt.Fprint(term.out, banner)
	})
}

// firstSteps says where the admin key is, and gives a command that will find it.
// The key itself is shown only on a terminal, since any other output may be kept in a log.
func (c *serveCommand) firstSteps(term terminal, started app.Started) string {
	try := term.program + " shorten https://example.org/"
	if started.Address != defaultServer {
		try += " --server " + started.Address
	}
	keyFile := adminkey.Path(c.DataDir)
	_, err := os.Stat(keyFile)
	keyIsSaved := err == nil
	// The signpost lets the CLI find the key from any folder. Without one, the command must name the folder.
	if keyIsSaved && adminkey.Signpost(started.Address, c.DataDir) != nil {
		try += " --data-dir " + c.DataDir
	}
	var text string
	switch {
	case started.NewAdminKey != "" && term.outIsTerminal:
		text = fmt.Sprintf(
			"Admin key: %s\n  It is shown only this once, and saved in %s\n", started.NewAdminKey, keyFile,
		)
	case c.AdminKey != "":
		text = "Admin key: the one in LINKLEDGER_ADMIN_KEY\n"
	case keyIsSaved:
		text = "Admin key: in " + keyFile + "\n"
	default:
		text = "Admin key: made by an earlier start. If it is lost, set LINKLEDGER_ADMIN_KEY.\n"
		try += " --key KEY"
	}
	return text + "\nTry:  " + try + "\n"
}
