package console

import (
	"context"
	"errors"
	"strconv"

	"linkledger/commands"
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
	// AsksAgain means that the sweep was not started, because it had grown or could not be counted. The form then also
	// offers to block any number, so that an owner who keeps making links cannot hold the sweep up.
	AsksAgain bool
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
	asksAgain := errors.Is(r.form.failure, domain.ErrSweepGrown) || errors.Is(r.form.failure, commands.ErrFinderBehind)
	data.DryRun = &dryRun{SweepTarget: target, Count: preview.Count, AsksAgain: asksAgain}
	data.Rows = s.linkRows(ctx, r.caller, preview.Items)
	return shown, err
}

func (s *server) startSweep(ctx context.Context, r *request) (reply, error) {
	target, err := r.sweepTarget()
	if err != nil {
		return nil, err
	}
	maxLinks, err := r.form.maxLinks()
	if err != nil {
		return nil, err
	}
	sweep, err := s.Commands.StartSweepUpTo(ctx, r.caller, target, r.form.get("reason"), r.form.block(), maxLinks)
	return done("/sweeps/"+string(sweep.SweepID), "The sweep has started."), err
}

// maxLinks gives the count of the dry run that the form confirms. It is nil if the form agrees to any number.
func (f *form) maxLinks() (maxLinks *int, err error) {
	if f.action() == "any-number" || !f.values.Has("maxLinks") {
		return maxLinks, nil
	}
	shown, err := strconv.Atoi(f.get("maxLinks"))
	if err != nil {
		return nil, errBadToken
	}
	return &shown, nil
}

func (s *server) showSweep(ctx context.Context, r *request, id domain.SweepID) (reply, error) {
	sweep, err := s.Queries.Sweep(ctx, r.caller, id)
	return page{
		view:    "sweep",
		Title:   "Sweep of " + string(sweep.Domain) + string(sweep.Account),
		Section: "/sweeps",
		Stale:   sweep.Stale,
		Data:    sweep,
	}, err
}

func (s *server) undoSweep(ctx context.Context, r *request, id domain.SweepID) (reply, error) {
	_, err := s.Commands.UndoSweep(ctx, r.caller, id, r.form.get("reason"))
	return done("/sweeps/"+string(id), "The sweep's blocks are being lifted."), err
}
