package api

import (
	"context"
	"net/http"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) startSweep(ctx context.Context, r request, input wire.StartSweep) (response, error) {
	target, err := domain.ParseSweepTarget(input.Domain, input.Account, input.From, input.To)
	if err != nil {
		return response{}, err
	}
	if input.DryRun {
		return s.previewSweep(ctx, r, target)
	}
	block := commands.BlockLink{Ground: input.Ground, Note: input.Note}
	sweep, err := s.Commands.StartSweepUpTo(ctx, r.caller, target, input.Reason, block, input.MaxLinks)
	return createdResponse(wire.NewSweep(sweep)), err
}

func (s *server) previewSweep(ctx context.Context, r request, target domain.SweepTarget) (response, error) {
	preview, err := s.Queries.PreviewSweep(ctx, r.caller, target, maxLimit)
	links := wire.Map(preview.Items, func(link domain.Link) wire.Link {
		return s.showLinkAt(link, preview.AsOf)
	})
	shown := wire.SweepPreview{List: wire.NewList(links, preview.Next), Count: preview.Count}
	return response{status: http.StatusOK, body: shown, stale: preview.Stale}, err
}

func (s *server) listSweeps(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Sweeps(ctx, r.caller, paging)
	return listResponse(page, wire.NewSweep), err
}

func (s *server) getSweep(ctx context.Context, r request) (response, error) {
	id, err := params.Sweep(r.Request)
	if err != nil {
		return response{}, err
	}
	sweep, err := s.Queries.Sweep(ctx, r.caller, id)
	return response{status: http.StatusOK, body: wire.NewSweep(sweep.Sweep), stale: sweep.Stale}, err
}

func (s *server) undoSweep(ctx context.Context, r request, reason string) (response, error) {
	id, err := params.Sweep(r.Request)
	if err != nil {
		return response{}, err
	}
	sweep, err := s.Commands.UndoSweep(ctx, r.caller, id, reason)
	return okResponse(wire.NewSweep(sweep)), err
}
