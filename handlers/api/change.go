package api

import (
	"context"
	"net/http"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/wire"
)

// change says which link a command is to change, at which revisions, and why.
func (r request) change(reason string) (commands.Change, error) {
	code, err := r.code()
	return commands.Change{Code: code, IfRevision: r.ifMatch(), Reason: reason}, err
}

// changeLink makes the handler of a command on a link that takes only a reason.
func (s *server) changeLink(
	command func(context.Context, domain.Caller, commands.Change) (domain.Link, error),
) handler {
	return withReason(func(ctx context.Context, r request, reason string) (response, error) {
		change, err := r.change(reason)
		if err != nil {
			return response{}, err
		}
		link, err := command(ctx, r.caller, change)
		return s.linkResponse(http.StatusOK, link), err
	})
}

func (s *server) editLink(ctx context.Context, r request, input wire.EditLink) (response, error) {
	change, err := r.change(input.Reason)
	if err != nil {
		return response{}, err
	}
	link, err := s.Commands.Edit(ctx, r.caller, change, input.LinkChanges)
	return s.linkResponse(http.StatusOK, link), err
}

func (s *server) editLinks(ctx context.Context, r request, input wire.EditLinks) (response, error) {
	if r.Header.Get("If-Match") != "" {
		return response{}, malformed("If-Match", "a bulk edit takes no If-Match, since each link has its own revision")
	}
	outcomes, err := s.Commands.EditMany(ctx, r.caller, input)
	results := wire.Map(outcomes, func(outcome commands.EditResult) wire.BulkResult {
		return s.bulkResult(ctx, r, http.StatusOK, outcome.Link, outcome.Err)
	})
	return okResponse(wire.Results[wire.BulkResult]{Results: results}), err
}

func (s *server) transferLink(ctx context.Context, r request, input wire.Transfer) (response, error) {
	change, err := r.change(input.Reason)
	if err != nil {
		return response{}, err
	}
	link, err := s.Commands.Transfer(ctx, r.caller, change, input.To)
	return s.linkResponse(http.StatusOK, link), err
}

func (s *server) blockLink(ctx context.Context, r request, input wire.BlockLink) (response, error) {
	change, err := r.change(input.Reason)
	if err != nil {
		return response{}, err
	}
	change.Seen = input.Revision
	link, err := s.Commands.Block(ctx, r.caller, change, commands.BlockLink{Ground: input.Ground, Note: input.Note})
	return s.linkResponse(http.StatusOK, link), err
}

func (s *server) unblockLink(ctx context.Context, r request, input wire.UnblockLink) (response, error) {
	change, err := r.change(input.Reason)
	if err != nil {
		return response{}, err
	}
	choice := domain.BlockChoice{All: input.All}
	if input.BlockID != nil {
		choice.IDs = []domain.BlockID{*input.BlockID}
	}
	link, err := s.Commands.Unblock(ctx, r.caller, change, choice)
	return s.linkResponse(http.StatusOK, link), err
}
