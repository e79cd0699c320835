// Package upload runs the import job on a file that was sent to the console, with this process as its server.
package upload

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/console"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/importer"
	"linkledger/internal/migration/linkfile"
	"linkledger/queries"
	"linkledger/wire"
)

// maxRows bounds the memory of one upload, since reading a file keeps a little of every row.
const maxRows = 250_000

var errTooManyRows = domain.InvalidValue("file",
	fmt.Sprintf("has more than the limit of %d rows; linkledger import takes a file of any size", maxRows))

// A cancellable is a file that cannot be read once its request has ended.
type cancellable struct {
	linkfile.Input
	ended func() error
}

func (c cancellable) ReadAt(into []byte, offset int64) (int, error) {
	if err := c.ended(); err != nil {
		return 0, err
	}
	return c.Input.ReadAt(into, offset)
}

// An Importer does for the console what `linkledger import` does.
type Importer struct {
	Commands *commands.Service
	Queries  *queries.Service
}

// Import is a console.Importer.
func (i Importer) Import(
	ctx context.Context, caller domain.Caller, upload console.Upload, report func(console.ImportedRow),
) (console.ImportReport, error) {
	registered, err := i.Queries.ShortDomains(ctx, caller, queries.Paging{})
	if err != nil {
		return console.ImportReport{}, err
	}
	file, err := linkfile.Open(cancellable{upload.File, ctx.Err}, linkfile.Options{
		MaxRows:  maxRows,
		Map:      upload.Map,
		Dates:    upload.Dates,
		Zone:     upload.Zone,
		Domain:   upload.Domain,
		Encoding: upload.Encoding,
		Sheet:    upload.Sheet,
		ShortDomains: wire.Map(registered.Items, func(found queries.ShortDomain) wire.ShortDomain {
			return wire.NewShortDomain(found.ShortDomain, found.Prefix)
		}),
	})
	switch {
	case ctx.Err() != nil:
		return console.ImportReport{}, ctx.Err()
	case errors.Is(err, linkfile.ErrTooManyRows):
		return console.ImportReport{}, errTooManyRows
	case err != nil:
		return console.ImportReport{}, domain.InvalidValue("file", "cannot be imported: "+err.Error())
	}
	find := func(name string) (domain.OwnerID, error) {
		heir, err := i.Queries.FindHeir(ctx, caller, "ownerMap", name)
		return heir.ID, err
	}
	owners, err := importer.ParseOwnerMap(upload.OwnerMap, find)
	if err != nil {
		return console.ImportReport{}, err
	}
	job := importer.Job{
		File:        file,
		Server:      i.ServerFor(caller),
		Mode:        importer.ModeOf(upload.DryRun, upload.Verify),
		Owner:       upload.Owner,
		OwnerMap:    owners,
		AcceptsRisk: upload.Yes,
		Report: func(r importer.Result) {
			report(console.ImportedRow{Line: r.Line, Code: r.Code, URL: r.URL, Problem: r.Reason})
		},
	}
	summary, err := job.Run(ctx)
	return console.ImportReport{
		Format:   file.Format,
		Notes:    file.Notes,
		Risk:     file.Risk,
		Rows:     file.Total,
		Finished: summary.Finished(),
		Summary:  summary.Sentences(),
	}, err
}

// ServerFor gives this process as one caller's importer.Server.
func (i Importer) ServerFor(caller domain.Caller) importer.Server { return localServer{i, caller} }

type localServer struct {
	Importer
	caller domain.Caller
}

func (s localServer) Import(ctx context.Context, request wire.Import) ([]wire.ImportResult, error) {
	results, err := s.Commands.Import(ctx, s.caller, request.ImportOptions, request.Links)
	return wire.Map(results, answerOf), err
}

func answerOf(result commands.ImportResult) wire.ImportResult {
	if result.Err != nil {
		p := problem.From(result.Err)
		return wire.ImportResult{Problem: &wire.Problem{Status: p.Status, Detail: p.Detail, RetryAfter: p.RetryAfter}}
	}
	answer := wire.NewImportResult(result.Code, result.URL, result.Existed, "")
	answer.Notice = result.Notice
	return answer
}

func (s localServer) Allowance(ctx context.Context) (domain.Allowance, error) {
	return s.Queries.Allowance(ctx, s.caller)
}

func (s localServer) Caller(context.Context) (domain.Caller, error) { return s.caller, nil }

func (s localServer) HasOwner(ctx context.Context, id domain.OwnerID) (found bool, err error) {
	if team, isTeam := id.Team(); isTeam {
		_, err = s.Queries.Team(ctx, s.caller, team)
	} else {
		_, err = s.Queries.Account(ctx, s.caller, domain.AccountID(id))
	}
	if errors.Is(err, domain.ErrAccountNotFound) || errors.Is(err, domain.ErrTeamNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Visit answers from the log, since this process may not be one that redirects.
func (s localServer) Visit(ctx context.Context, code domain.Code) (importer.Visit, error) {
	visit, err := s.Queries.Visit(ctx, code)
	if errors.Is(err, domain.ErrLinkNotFound) {
		return importer.Visit{Status: http.StatusNotFound}, nil
	}
	if visit.IsGuarded() {
		return importer.Visit{Status: http.StatusOK}, err
	}
	return importer.Visit{Status: problem.VisitStatus(visit.Visit, visit.Permanent), Location: string(visit.URL)}, err
}
