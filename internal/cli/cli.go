// Package cli is the command line: one struct for each command, parsed by kong.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

const (
	defaultServer  = "http://127.0.0.1:8080"
	defaultDataDir = "linkledger-data"
)

// version is set by the linker; see the Makefile.
var version string

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Serve   serveCommand   `cmd:"" help:"Serve redirects and the API."`
	Demo    demoCommand    `cmd:"" help:"Serve a throwaway instance with sample data. Ignores every LINKLEDGER_ setting."`
	Shorten shortenCommand `cmd:"" help:"Shorten a URL."`
	Links   linksCommand   `cmd:"" help:"List, change, block, hold and erase links."`
	History historyCommand `cmd:"" help:"Show who changed a link, when and why, or the link as it was."`
	Changes changesCommand `cmd:"" help:"List what has happened to your links since a cursor."`
	Tags    tagsCommand    `cmd:"" help:"List tags, with how many links have each."`
	Stats   statsCommand   `cmd:"" help:"Count the clicks of a link, or of an account."`
	Import  importCommand  `cmd:"" help:"Bring in links from another shortener, or a spreadsheet."`
	Export  exportCommand  `cmd:"" help:"Write all links as CSV or JSON Lines."`
	Reports reportsCommand `cmd:"" help:"Report a link, or work through the reports."`
	Notices noticesCommand `cmd:"" help:"List the blocks on your links and the outcomes of your appeals."`
	Appeals appealsCommand `cmd:"" help:"Appeal against a block, or work through the appeals."`
	Sweeps  sweepsCommand  `cmd:"" help:"Block every link to a domain or of an account, and undo that."`
	Holds   holdsCommand   `cmd:"" help:"List the links and accounts that cannot be purged or erased."`
	Rules   rulesCommand   `cmd:"" help:"Manage the blocklist."`

	ShortDomains shortDomainsCommand `cmd:"" help:"Keep the links of several domains apart."`
	Transparency transparencyCommand `cmd:"" help:"Count a period's reports, blocks and appeals."`

	Webhooks    webhooksCommand    `cmd:"" help:"Manage webhooks."`
	Audit       auditCommand       `cmd:"" help:"Search, export and verify the log."`
	Accounts    accountsCommand    `cmd:"" help:"Manage accounts and their keys."`
	Teams       teamsCommand       `cmd:"" help:"Share links with others."`
	Projections projectionsCommand `cmd:"" help:"Inspect and rebuild read models. Takes the same settings as serve."`
	Backup      backupCommand      `cmd:"" help:"Write a backup, even while serving. Takes the same settings as serve."`
	Restore     restoreCommand     `cmd:"" help:"Fill an empty store from a backup. Takes the same settings as serve."`
	Recover     recoverCommand     `cmd:"" help:"Mend a log that has gone back in time. Takes the same settings as serve."`
	Clicks      clicksCommand      `cmd:"" help:"Give up the clicks in a store that is no longer used. Takes the same settings as serve."`
	Poison      poisonCommand      `cmd:"" help:"List and replay click messages that could not be read. Takes the same settings as serve."`

	EncryptionKey encryptionKeyCommand `cmd:"" help:"Print a new key for --encryption-key-file."`

	Completion completionCommand `cmd:"" help:"Print a completion script for bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:""`
}

// A terminal is where a command writes: results to out, and everything else to log.
type terminal struct {
	// out and log escape control characters.
	out, log io.Writer
	// file is standard output for a file that the user asked for. It keeps every byte, except on a terminal.
	file io.Writer
	// bars is standard error as it is, for progress bars, which move the cursor. Only our own words may go there.
	bars io.Writer
	// outIsTerminal means that a person reads the results, and that no file or log keeps them.
	outIsTerminal bool
	// program is the name that the user ran us by.
	program string
}

func newTerminal(program string, stdout *checkedOutput, stderr io.Writer) terminal {
	term := terminal{
		out:           &escapedOutput{out: stdout},
		log:           &escapedOutput{out: stderr},
		file:          stdout,
		bars:          stderr,
		outIsTerminal: isTerminal(stdout.out),
		program:       program,
	}
	if term.outIsTerminal {
		term.file = term.out
	}
	return term
}

// Main runs a command line and gives its exit status: 1 if the command failed or its output was lost,
// 2 if it could not be read.
func Main(args []string, stdout, stderr io.Writer) int {
	out := newCheckedOutput(stdout)
	term := newTerminal(args[0], out, stderr)
	// kong asks to exit once it has printed --help or --version. It then parses on, and may find arguments missing.
	answered := false
	parser := newParser(&commandLine{}, term, func() { answered = true })
	if len(args) == 1 {
		args = append(args, "--help")
	}
	command, err := parser.Parse(args[1:])
	if lost := out.explain(nil); lost != nil || answered {
		return exitStatus(lost, term.log)
	}
	if err != nil {
		fmt.Fprintf(term.log, "linkledger: %v\nAdd --help to see what this command takes.\n", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends a shutdown that is taking too long
	tuneCollector()
	command.BindTo(ctx, (*context.Context)(nil))
	err = command.Run(term)
	return exitStatus(out.explain(err), term.log)
}

// newParser makes the parser that fills line. It calls exit where kong would end the process.
func newParser(line *commandLine, term terminal, exit func()) *kong.Kong {
	return kong.Must(line,
		kong.Name("linkledger"),
		kong.Description("A link shortener whose every change is an event."),
		kong.Writers(term.out, term.log),
		kong.Exit(func(int) { exit() }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Vars{"version": "linkledger " + versionText(), "server": defaultServer, "data_dir": defaultDataDir},
	)
}

// exitStatus reports a command's failure, if any.
func exitStatus(err error, stderr io.Writer) int {
	if err != nil {
		fmt.Fprintf(stderr, "linkledger: %v\n", err)
		return 1
	}
	return 0
}

func versionText() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
