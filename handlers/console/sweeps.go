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
func (s *server) sweepTarget(ctx context.Context, r *request) (domain.SweepTarget, error) {
	query := *r
	query.form = newForm("", r.URL.Query())
	from, fromErr := query.time("from")
	to, toErr := query.time("to")
	if err := errors.Join(fromErr, toErr); err != nil {
		return domain.SweepTarget{}, err
	}
	text := r.parameter("target")
	switch {
	case r.parameter("kind") == string(domain.AnonymousOwner):
		return domain.ParseSweepTarget("", string(domain.AnonymousOwner), from, to)
	case text == "":
		return domain.SweepTarget{}, domain.InvalidValue("target", "is required")
	case r.parameter("kind") == "account":
		owner, err := s.Queries.FindOwner(ctx, r.caller, "target", text)
		if err != nil {
			return domain.SweepTarget{}, err
		}
		return domain.ParseSweepTarget("", string(owner), from, to)
	}
	target, err := domain.ParseSweepTarget(text, "", from, to)
	return target, renamed(err, "target", "domain")
}

func (s *server) showSweeps(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Sweeps(ctx, r.caller, r.paging(pageSize))
	data := sweepsData{Page: found}
	shown := page{view: "sweeps", Title: "Sweeps", Section: "/sweeps", Stale: found.Stale, Data: &data}
	if err != nil || !r.URL.Query().Has("target") {
		return shown, err
	}
	target, err := s.sweepTarget(ctx, r)
	if err != nil {
		r.form.fail(err)
		return shown, nil
	}
	preview, err := s.Queries.PreviewSweep(ctx, r.caller, target, dryRunRows)
	asksAgain := errors.Is(r.form.failure, domain.ErrSweepGrown) || errors.Is(r.form.failure, commands.ErrFinderBehind)
	data.DryRun = &dryRun{SweepTarget: target, Count: preview.Count, AsksAgain: asksAgain}
	data.Rows = s.linkRows(ctx, r.caller, preview.LinkList)
	return shown, err
}

func (s *server) startSweep(ctx context.Context, r *request) (reply, error) {
	target, err := s.sweepTarget(ctx, r)
	if err != nil {
		return nil, err
	}
	// A name may have passed to another owner since the dry run.
	if shown := r.form.get("account"); shown != "" && shown != string(target.Account) {
		return nil, outdated("", "that name now means another owner, so nothing was done; look again first")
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
		Title:   "Sweep of " + string(sweep.Domain) + s.ownerName(ctx, sweep.Account),
		Section: "/sweeps",
		Stale:   sweep.Stale,
		Data:    sweep,
	}, err
}

func (s *server) undoSweep(ctx context.Context, r *request, id domain.SweepID) (reply, error) {
	_, err := s.Commands.UndoSweep(ctx, r.caller, id, r.form.get("reason"))
	return done("/sweeps/"+string(id), "The sweep's blocks are being lifted."), err
}
