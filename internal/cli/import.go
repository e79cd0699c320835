package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"linkledger/domain"
	"linkledger/internal/migration/importer"
	"linkledger/internal/migration/linkfile"
)

type importCommand struct {
	connection `embed:""`

	File        string   `arg:"" type:"path" help:"An export of Shlink, YOURLS, Kutt, Dub, Bitly or Linkledger, a workbook (.xlsx), CSV, JSON, a _redirects file or a list of URLs; - is standard input."`
	DryRun      bool     `xor:"mode" help:"Report the same, and change nothing."`
	Verify      bool     `help:"Import nothing: check that each row's link answers as the file says. It counts no click, and uses up no visit." xor:"mode"`
	Map         []string `placeholder:"FIELD=COLUMN" sep:"none" help:"Say which column holds a field, as in --map url=Target --map code=Slug; ignore=COLUMN leaves one out."`
	Dates       string   `placeholder:"dmy|mdy" help:"The order of day and month in dates such as 03/04/2026."`
	Zone        string   `placeholder:"ZONE" help:"The zone of times that state none, such as Europe/Berlin (default UTC)."`
	Domain      string   `placeholder:"DOMAIN" help:"Only the links of this old domain."`
	Encoding    string   `placeholder:"NAME" help:"The file's encoding, such as windows-1251. UTF-8 and UTF-16 need none, and Windows-1252 only for accents in an address."`
	Sheet       string   `placeholder:"NAME" help:"The sheet to read, if a workbook has links on several."`
	Yes         bool     `help:"Import Dub's CSV, though its links that had a password will be open to everyone."`
	Owner       string   `placeholder:"OWNER" help:"The account or team that gets every link that --owner-map does not place (default: its owner in the file, or you)."`
	OwnerMap    []string `placeholder:"OLD=NEW" sep:"none" help:"Give the links of an owner in the file to an account or a team here; repeat it for each."`
	Results     string   `placeholder:"FILE" help:"Write every row's line, outcome and short link to this CSV file, which must be new or hold earlier results. Only an import replaces those of an import." type:"path"`
	VisitServer string   `placeholder:"URL" help:"Where --verify sends its visits, if not to --server."`
}

type importReport struct {
	importer.Summary
	Notes    []string          `json:"notes"`
	Problems []importer.Result `json:"problems"`
}

func (c *importCommand) Run(ctx context.Context, term terminal, api client) error {
	find := func(name string) (domain.OwnerID, error) {
		id, err := api.ownerID(ctx, heirOnly, name)
		return domain.OwnerID(id), err
	}
	owner, err := find(c.Owner)
	if err != nil {
		return err
	}
	owners, err := importer.ParseOwnerMap(c.OwnerMap, find)
	if err != nil {
		return err
	}
	source, release, err := openSeekable(c.File)
	if err != nil {
		return err
	}
	defer release()
	server := newRemote(api, c.VisitServer)
	if server.domains, err = server.shortDomains(ctx); err != nil {
		return err
	}
	file, err := linkfile.Open(source, linkfile.Options{
		Map: c.Map, Dates: c.Dates, Zone: c.Zone, Domain: c.Domain, Encoding: c.Encoding, Sheet: c.Sheet,
		ShortDomains: server.domains,
	})
	if err != nil {
		return fmt.Errorf("%s: %s", c.File, plain(err.Error()))
	}
	fmt.Fprintf(term.log, "Reading %s as %s. Rows: %d.\n", c.File, file.Format, file.Total)
	for _, note := range file.Notes {
		fmt.Fprintln(term.log, "  "+plain(note))
	}
	mode := importer.ModeOf(c.DryRun, c.Verify)
	results, err := createResults(c.Results, source, mode)
	if err != nil {
		return err
	}

	report := importReport{Notes: append([]string{}, file.Notes...), Problems: []importer.Result{}}
	progress := newRowProgress(term.bars, file.Total)
	job := importer.Job{
		File:        file,
		Server:      server,
		Mode:        mode,
		Owner:       owner,
		OwnerMap:    owners,
		AcceptsRisk: c.Yes,
		Waiting: func(cause error, pause time.Duration) {
			progress.say(term.log, fmt.Sprintf("Waiting %s: %v", pause, cause))
		},
		Report: func(result importer.Result) {
			progress.add()
			results.write(result)
			switch {
			case result.Reason == "":
			case c.JSON:
				report.Problems = append(report.Problems, result)
			default:
				progress.say(term.out, problemLine(result))
			}
		},
	}
	report.Summary, err = job.Run(ctx)
	progress.end()
	resultsErr := results.finish(report.Summary, err == nil, term.log)
	if c.JSON {
		err = errors.Join(err, printJSON(term.out, report))
	} else if err == nil || report.Finished() > 0 {
		fmt.Fprintln(term.out, strings.Join(report.Sentences(), "\n"))
	}
	return errors.Join(importVerdict(report.Summary, err), resultsErr)
}

// problemLine names the code too, since JSON may have all of its links on one line.
func problemLine(result importer.Result) string {
	if result.Code == "" {
		return fmt.Sprintf("line %d: %s", result.Line, result.Reason)
	}
	return fmt.Sprintf("line %d (%s): %s", result.Line, clip(result.Code, 100), result.Reason)
}

// importVerdict gives the error that sets the exit status.
func importVerdict(summary importer.Summary, err error) error {
	switch {
	case err != nil && summary.Finished() == 0:
		return err
	case err != nil:
		return fmt.Errorf("%w\nIt stopped after %d of %d rows. Running it again is safe, and makes no duplicates",
			err, summary.Finished(), summary.Rows)
	case summary.Refused > 0:
		return errors.New("not every row was accepted; mend those lines, and run it again")
	case summary.Failed > 0:
		return errors.New("not every row answers as the file says")
	}
	return nil
}

// openSeekable opens a file that can be read from its start again. A pipe is first copied to one.
func openSeekable(path string) (source *os.File, release func(), err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil { //nolint:gosec // The user's own file.
			return nil, nil, err
		}
	}
	switch info, err := file.Stat(); {
	case err == nil && info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; name a file", path)
	case err == nil && info.Mode().IsRegular():
		return file, func() { _ = file.Close() }, nil // It was only read.
	}
	spool, err := os.CreateTemp("", "linkledger-import-")
	if err != nil {
		return nil, nil, err
	}
	release = func() { _ = errors.Join(spool.Close(), os.Remove(spool.Name())) } // It is scratch.
	if _, err = io.Copy(spool, file); err != nil {
		release()
	}
	return spool, release, err
}

// rowProgress is a bar that lines can be printed around. A short file has none.
type rowProgress struct {
	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newRowProgress(out io.Writer, rows int) *rowProgress {
	return &rowProgress{bar: newBar(out, max(rows, 1),
		progressbar.OptionSetVisibility(rows > 1000),
		progressbar.OptionThrottle(500*time.Millisecond),
		progressbar.OptionShowCount(),
		progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("rows"),
		progressbar.OptionClearOnFinish(),
	)}
}

// Failing to draw the bar is no reason to stop.
func (p *rowProgress) add() { _ = p.bar.Add(1) }
func (p *rowProgress) end() { _ = p.bar.Clear() }

func (p *rowProgress) say(out io.Writer, line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end()
	fmt.Fprintln(out, plain(line))
}
