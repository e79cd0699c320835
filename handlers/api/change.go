package api

import (
	"context"
	"net/http"

	"linkledger/wire"

	"linkledger/commands"
	"linkledger/domain"
)

// change finishes reading a body whose own fields have been read, and runs a command on the link in the path.
func (s *server) change(r request, body *object, run func(commands.Change) (domain.Link, error)) (response, error) {
	reason := r.reason(body)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	link, err := run(commands.Change{Code: code, IfRevision: r.ifMatch(), Reason: reason})
	return s.linkResponse(http.StatusOK, link), err
}

// simpleChange serves a command that takes only a reason.
func (s *server) simpleChange(
	command func(context.Context, domain.Caller, commands.Change) (domain.Link, error),
) func(context.Context, request) (response, error) {
	return func(ctx context.Context, r request) (response, error) {
		return s.change(
			r, r.body(maxBodyBytes), func(c commands.Change) (domain.Link, error) { return command(ctx, r.caller, c) },
		)
	}
}

func (s *server) editLink(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	input := wire.LinkChanges{
		URL:       optional(body.text("url")),
		ExpiresAt: optional(body.time("expiresAt")),
		Title:     optional(body.text("title")),
		Tags:      optional(body.texts("tags")),
	}
	return s.change(
		r, body, func(c commands.Change) (domain.Link, error) { return s.Commands.Edit(ctx, r.caller, c, input) },
	)
}

func (s *server) blockLink(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	input := readBlock(body)
	return s.change(
		r, body, func(c commands.Change) (domain.Link, error) { return s.Commands.Block(ctx, r.caller, c, input) },
	)
}

func (s *server) unblockLink(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	choice := domain.BlockChoice{All: body.flag("all")}
	if id := readBlockID(body); id != "" {
		choice.IDs = []domain.BlockID{id}
	}
	return s.change(r, body, func(c commands.Change) (domain.Link, error) {
		return s.Commands.Unblock(ctx, r.caller, c, choice)
	})
}

func readBlock(body *object) commands.BlockLink {
	return commands.BlockLink{Ground: orZero(body.text("ground")), Note: orZero(body.text("note"))}
}

func readBlockID(body *object) domain.BlockID {
	given := field[*domain.BlockID](body, "blockId", "a string")
	only := orZero(orZero(given))
	if orZero(given) != nil && only == "" {
		// Most likely an unset variable, and every block is not what its sender meant.
		body.fail(domain.InvalidValue("blockId", "must not be empty; name a block, or leave it out"))
	}
	return only
}

func optional[T any](value *T) wire.Optional[T] {
	return wire.Optional[T]{Value: orZero(value), Given: value != nil}
}
