package console

import (
	"context"
	"strings"
	"time"

	"linkledger/commands"
	"linkledger/domain"
)

// changeLink serves every form on a link's page.
func (s *server) changeLink(ctx context.Context, r *request, code domain.Code) (reply, error) {
	change := commands.Change{Code: code, Reason: r.form.get("reason")}
	var text string
	var link domain.Link
	var err error
	switch r.form.action() {
	case "edit":
		return s.editLink(ctx, r, change)
	case "disable":
		_, err = s.Commands.Disable(ctx, r.caller, change)
		text = "The link is switched off."
	case "enable":
		link, err = s.Commands.Enable(ctx, r.caller, change)
		text = "The link is switched on." + whyStillDown(link)
	case "delete":
		_, err = s.Commands.Delete(ctx, r.caller, change)
		text = "The link is deleted."
		if r.caller.OnlyLink == "" {
			text += " You can restore it until it is purged."
		}
	case "restore":
		link, err = s.Commands.Restore(ctx, r.caller, change)
		text = "The link is no longer deleted." + whyStillDown(link)
	case "purge":
		if err := s.checkConfirmed(r, code); err != nil {
			return nil, err
		}
		link, err = s.Commands.Purge(ctx, r.caller, change)
		text = "The link is purged."
		if !link.Purged {
			text = "The link is deleted, but cannot be purged yet. Try again later."
		}
	case "transfer":
		return s.transferLink(ctx, r, change)
	case "appeal":
		_, err = s.Commands.FileAppeal(ctx, r.caller, code, "", r.form.get("statement"))
		text = "Your appeal is filed. A reviewer's decision will appear here."
	case "block":
		_, err = s.Commands.Block(ctx, r.caller, change, r.form.block())
		text = "The link is blocked."
	case "unblock":
		link, err = s.Commands.Unblock(ctx, r.caller, change, r.form.blockChoice())
		text = "The block is lifted." + whyStillDown(link)
	case "hold", "release":
		return s.changeLinkHold(ctx, r, code, linkPath(code))
	default:
		err = errUnknownAction
	}
	return done(linkPath(code), text), err
}

// checkConfirmed refuses a form that cannot be undone, unless the link's name was typed into it.
func (s *server) checkConfirmed(r *request, code domain.Code) error {
	typed, err := s.Queries.ResolveShortURL(r.Context(), r.form.get("confirm"), r.Host)
	if err != nil || typed != code {
		return domain.InvalidValue("confirm", "must be "+s.linkName(code))
	}
	return nil
}

func (s *server) transferLink(ctx context.Context, r *request, change commands.Change) (reply, error) {
	heir, err := s.typedHeir(ctx, r, "to")
	if err != nil {
		return nil, err
	}
	_, err = s.Commands.Transfer(ctx, r.caller, change, string(heir))
	return done(linkPath(change.Code), "The link now belongs to "+s.ownerName(ctx, heir)+"."), err
}

func (f *form) block() commands.BlockLink {
	return commands.BlockLink{Ground: f.get("ground"), Note: f.get("note")}
}

func (f *form) blockChoice() domain.BlockChoice {
	var choice domain.BlockChoice
	for id := range strings.FieldsSeq(f.get("block")) {
		choice.IDs = append(choice.IDs, domain.BlockID(id))
	}
	return choice
}

// whyStillDown is added to the notice of a change that should bring a link back, in case something else stops it.
func whyStillDown(link domain.Link) string {
	if status := link.Status(time.Now()); status != domain.StatusActive {
		return " It does not redirect yet, since it is " + string(status) + "."
	}
	return ""
}
