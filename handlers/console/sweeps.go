package console

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
)

// dryRunRows is how many of its links a dry run shows.
const dryRunRows = 10

type sweepsData struct {
	queries.Page[domain.Sweep]
	// DryRun is nil until a target has been given.
	DryRun *dryRun
	// Rows are the first of its links.
	Rows []linkRow
}

type dryRun struct {
	domain.SweepTarget
	Count int
}

// sweepTarget reads the target of a dry run. A sweep's form is posted with that query, so it is what is then swept.
func (r *request) sweepTarget() (domain.SweepTarget, error) {
	target, err := domain.ParseSweepTarget(r.parameter("target"), "")
	if r.parameter("kind") == "account" {
		target, err = domain.ParseSweepTarget("", r.parameter("target"))
	}
	if r.parameter("target") == "" {
		err = domain.InvalidValue("target", "is required")
	}
	return target, renamed(err, "target", "domain", "account")
}

func (s *server) showSweeps(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Sweeps(ctx, r.caller, r.paging(pageSize))
	data := sweepsData{Page: found}
	shown := page{view: "sweeps", Title: "Sweeps", Section: "/sweeps", Stale: found.Stale, Data: &data}
	if err != nil || !r.URL.Query().Has("target") {
		return shown, err
	}
	target, err := r.sweepTarget()
	if err != nil {
		r.form.fail(err)
		return shown, nil
	}
	preview, err := s.Queries.PreviewSweep(ctx, r.caller, target, dryRunRows)
	data.DryRun = &dryRun{SweepTarget: target, Count: preview.Count}
	data.Rows = s.linkRows(ctx, r.caller, preview.Items)
	return shown, err
}

func (s *server) startSweep(ctx context.Context, r *request) (reply, error) {
	target, err := r.sweepTarget()
	if err != nil {
		return nil, err
	}
	sweep, err := s.Commands.StartSweep(ctx, r.caller, target, r.form.get("reason"), r.form.block())
	return done("/sweeps/"+string(sweep.SweepID), "The sweep has started."), err
}

func (s *server) showSweep(ctx context.Context, r *request, id domain.SweepID) (reply, error) {
	sweep, err := s.Queries.Sweep(ctx, r.caller, id)
	return page{
		view:    "sweep",
		Title:   "Sweep of " + string(sweep.Domain) + string(sweep.Account),
		Section: "/sweeps",
		Data:    sweep,
	}, err
}

func (s *server) undoSweep(ctx context.Context, r *request, id domain.SweepID) (reply, error) {
	_, err := s.Commands.UndoSweep(ctx, r.caller, id, r.form.get("reason"))
	return done("/sweeps/"+string(id), "The sweep's blocks are being lifted."), err
}
