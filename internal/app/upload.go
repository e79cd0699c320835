package app

import (
	"context"
	"errors"
	"net/http"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/console"
	"linkledger/handlers/problem"
	"linkledger/internal/migration/importer"
	"linkledger/internal/migration/linkfile"
	"linkledger/queries"
)

type uploads struct {
	commands *commands.Service
	reads    *queries.Service
}

// importUpload does for the console what `linkledger import` does.
func (p uploads) importUpload(
	ctx context.Context, caller domain.Caller, upload console.Upload, row func(console.ImportedRow),
) (console.ImportReport, error) {
	file, err := linkfile.Open(
		upload.File,
		linkfile.Options{
			Map:      upload.Map,
			Dates:    upload.Dates,
			Zone:     upload.Zone,
			Domain:   upload.Domain,
			Encoding: upload.Encoding,
		},
	)
	if err != nil {
		return console.ImportReport{}, domain.InvalidValue("file", "cannot be imported: "+err.Error())
	}
	owners, err := importer.ParseOwnerMap(upload.OwnerMap)
	if err != nil {
		return console.ImportReport{}, err
	}
	job := importer.Job{
		File:     file,
		Server:   localServer{p, caller},
		Mode:     importer.Import,
		Owner:    upload.Owner,
		Waiting:  func(string, time.Duration) {},
		OwnerMap: owners,
		Report: func(r importer.Result) {
			row(console.ImportedRow{Line: r.Line, Code: r.Code, URL: r.URL, Problem: r.Reason})
		},
	}
	if upload.Verify {
		job.Mode = importer.Verify
	} else if upload.DryRun {
		job.Mode = importer.DryRun
	}
	summary, err := job.Run(ctx)
	return console.ImportReport{
		Format:   file.Format,
		Notes:    file.Notes,
		Rows:     file.Total,
		Finished: summary.Finished(),
		Summary:  summary.Sentences(),
	}, err
}

// A localServer is an importer.Server in this process.
type localServer struct {
	uploads
	caller domain.Caller
}

func (l localServer) Import(
	ctx context.Context, options commands.ImportOptions, links []commands.ImportLink,
) ([]importer.Answer, error) {
	results, err := l.commands.Import(ctx, l.caller, options, links)
	answers := make([]importer.Answer, len(results))
	for i, result := range results {
		switch answers[i] = (importer.Answer{Status: http.StatusCreated, Code: result.Code, URL: result.URL}); {
		case result.Err != nil:
			answers[i].Problem = problem.From(result.Err)
		case result.Existed:
			answers[i].Status = http.StatusOK
		}
	}
	return answers, err
}

func (l localServer) Allowance(ctx context.Context) (domain.Allowance, error) {
	return l.reads.Allowance(ctx, l.caller)
}

func (l localServer) Caller(context.Context) (importer.Account, error) {
	return importer.Account{ID: l.caller.Account, IsAdmin: l.caller.Has(domain.RoleAdmin)}, nil
}

func (l localServer) HasAccount(ctx context.Context, id domain.AccountID) (bool, error) {
	_, err := l.reads.Account(ctx, l.caller, id)
	if errors.Is(err, domain.ErrAccountNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (l localServer) Visit(ctx context.Context, code domain.Code) (int, string, error) {
	visit, err := l.reads.Visit(ctx, code)
	if errors.Is(err, domain.ErrLinkNotFound) {
		return http.StatusNotFound, "", nil
	}
	return problem.VisitStatus(visit.Status, visit.Permanent), string(visit.URL), err
}
