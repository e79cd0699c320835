package console

import (
	"context"
	"net/url"
	"time"

	"linkledger/wire"

	"linkledger/commands"
	"linkledger/domain"
)

// linkFields gives a link as its edit form holds it.
func linkFields(link domain.Link, zone *time.Location) url.Values {
	return url.Values{
		"url":       {string(link.URL)},
		"title":     {string(link.Title)},
		"tags":      {join(link.Tags)},
		"expiresAt": {inputTime(link.ExpiresAt, zone)},
	}
}

// editLink sends only what was typed over. So it undoes nobody else's change, and
// keeps what a form cannot hold and the API can: a comma in a tag, or part of a second.
func (s *server) editLink(ctx context.Context, r *request, change commands.Change) (reply, error) {
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	r.form.values.Set("expiresAt", inputTime(expiry, r.formZone())) // Browsers leave out seconds that are zero.
	destination, remark := r.form.destination()
	input := wire.LinkChanges{
		URL:       ifChanged(r.form, "url", destination),
		Title:     ifChanged(r.form, "title", r.form.get("title")),
		Tags:      ifChanged(r.form, "tags", r.form.split("tags", ",")),
		ExpiresAt: ifChanged(r.form, "expiresAt", expiry),
	}
	_, err = s.Commands.Edit(ctx, r.caller, change, input)
	if input.IsEmpty() {
		return done(linkPath(change.Code), "There was nothing to change."), err
	}
	return done(linkPath(change.Code), "Your changes are saved."+remark), err
}
