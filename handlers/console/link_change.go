package console

import (
	"context"
	"strconv"
	"time"

	"linkledger/commands"
	"linkledger/domain"
)

// changeLink serves every form on a link's page.
func (s *server) changeLink(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	change, text := commands.Change{Code: code, Reason: r.form.get("reason")}, ""
	switch r.form.action() {
	case "edit":
		return s.editLink(ctx, r, change)
	case "disable":
		_, err = s.Commands.Disable(ctx, r.caller, change)
		text = "The link is switched off."
	case "enable":
		_, err = s.Commands.Enable(ctx, r.caller, change)
		text = "The link is switched on."
	case "delete":
		_, err = s.Commands.Delete(ctx, r.caller, change)
		text = "The link is deleted. You can restore it until it is purged."
	case "restore":
		_, err = s.Commands.Restore(ctx, r.caller, change)
		text = "The link is no longer deleted."
	case "purge":
		if r.form.get("confirm") != string(code) {
			return nil, domain.InvalidValue("confirm", "must be "+string(code))
		}
		_, err = s.Commands.Purge(ctx, r.caller, change)
		text = "The link is purged."
	case "appeal":
		_, err = s.Commands.FileAppeal(ctx, r.caller, code, "", r.form.get("statement"))
		text = "Your appeal is filed. A reviewer's decision will appear here."
	case "block":
		_, err = s.Commands.Block(ctx, r.caller, change, r.form.block())
		text = "The link is blocked."
	case "unblock":
		_, err = s.Commands.Unblock(ctx, r.caller, change, domain.BlockID(r.form.get("block")))
		text = "The block is lifted."
	default:
		err = errUnknownAction
	}
	return done(linkPath(code), text), err
}

func (f *form) block() commands.BlockLink {
	return commands.BlockLink{Ground: f.get("ground"), Note: f.get("note")}
}

var errEditedMeanwhile = &domain.Refusal{
	Kind: domain.Outdated, Cause: "revision-mismatch",
	Message: "the link has changed since you opened it; check its history, then save again to put your values in place",
}

func (s *server) editLink(ctx context.Context, r *request, change commands.Change) (reply, error) {
	link, err := s.Audit.Link(ctx, r.caller, change.Code)
	if err != nil {
		return nil, err
	}
	if current := strconv.Itoa(int(link.Revision)); r.form.get("revision") != current {
		r.form.values.Set("revision", current)
		return nil, errEditedMeanwhile
	}
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	// What was left alone is not sent, since a form cannot hold all that the API can: a comma in a tag, or part of a second.
	url, remark := r.form.destination()
	input := commands.EditLink{Title: new(r.form.get("title"))}
	if url != string(link.URL) {
		input.URL = &url
	}
	if r.form.get("tags") != join(link.Tags) {
		input.Tags = new(r.form.tags())
	}
	if inputTime(expiry, r.zone) != inputTime(link.ExpiresAt.Truncate(time.Second), r.zone) {
		input.ExpiresAt = &expiry
	}
	change.IfRevision = []domain.Revision{link.Revision}
	edited, err := s.Commands.Edit(ctx, r.caller, change, input)
	if edited.Revision == link.Revision {
		return done(linkPath(link.Code), "There was nothing to change."), err
	}
	return done(linkPath(link.Code), "Your changes are saved."+remark), err
}
