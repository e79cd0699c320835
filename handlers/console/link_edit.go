package console

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"linkledger/commands"
	"linkledger/domain"
)

// shownPrefix marks the hidden copy of each field of the edit form, as it was first shown.
const shownPrefix = "shown-"

func editable(link domain.Link, zone *time.Location) map[string]string {
	return map[string]string{"url": string(link.URL), "title": string(link.Title), "tags": join(link.Tags), "expiresAt": inputTime(link.ExpiresAt, zone)}
}

func editValues(link domain.Link, zone *time.Location) url.Values {
	values := url.Values{}
	for name, value := range editable(link, zone) {
		values[name], values[shownPrefix+name] = []string{value}, []string{value}
	}
	return values
}

// editLink sends only what was typed over. So it undoes nobody else's change, and
// keeps what a form cannot hold and the API can: a comma in a tag, or part of a second.
func (s *server) editLink(ctx context.Context, r *request, change commands.Change) (reply, error) {
	link, err := s.Audit.Link(ctx, r.caller, change.Code)
	if err != nil {
		return nil, err
	}
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	zone := r.formZone()
	r.form.values.Set("expiresAt", inputTime(expiry, zone)) // Browsers leave out seconds that are zero.
	destination, remark := r.form.destination()
	changed, err := r.form.changedFields(editable(link, zone))
	if err != nil {
		return nil, err
	}
	var input commands.EditLink
	if changed["url"] {
		input.URL = &destination
	}
	if changed["title"] {
		input.Title = new(r.form.get("title"))
	}
	if changed["tags"] {
		input.Tags = new(r.form.tags())
	}
	if changed["expiresAt"] {
		input.ExpiresAt = &expiry
	}
	change.IfRevision = []domain.Revision{link.Revision}
	edited, err := s.Commands.Edit(ctx, r.caller, change, input)
	if edited.Revision == link.Revision {
		return done(linkPath(link.Code), "There was nothing to change."), err
	}
	return done(linkPath(link.Code), "Your changes are saved."+remark), err
}

// changedFields refuses, once, a field that someone else has changed too. It brings the rest of the form up to date.
func (f *form) changedFields(current map[string]string) (changed map[string]bool, err error) {
	changed = map[string]bool{}
	for name, now := range current {
		typed, shown := f.get(name), f.get(shownPrefix+name)
		switch changed[name] = typed != shown && typed != now; {
		case !changed[name]:
			f.values.Set(name, now)
		case shown != now:
			err = errors.Join(err, &domain.Refusal{
				Kind: domain.Outdated, Cause: "revision-mismatch", Field: name,
				Message: name + " was changed to “" + cmp.Or(now, "nothing") + "” since you opened this page; save again to replace that",
			})
		}
		f.values.Set(shownPrefix+name, now)
	}
	return changed, err
}
