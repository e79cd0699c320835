package console

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/wire"
)

// linkFields gives a link as its edit form compares it with what was shown.
func linkFields(link domain.Link, zone *time.Location) url.Values {
	var limit string
	if link.MaxVisits != 0 {
		limit = strconv.Itoa(link.MaxVisits)
	}
	return url.Values{
		"url":          {string(link.URL)},
		"title":        {string(link.Title)},
		"tags":         {join(link.Tags)},
		"externalId":   {string(link.ExternalID)},
		"expiresAt":    {inputTime(link.ExpiresAt, zone)},
		"startsAt":     {inputTime(link.StartsAt, zone)},
		"maxVisits":    {limit},
		"fallbackUrl":  {string(link.FallbackURL)},
		"forwardQuery": {tickValue(link.ForwardQuery)},
		targetsField:   {targetsDigest(wire.TargetsOf(link.Targets))},
	}
}

// editForm gives what a link's edit form first holds.
func editForm(link domain.Link, zone *time.Location) url.Values {
	values := withShown(linkFields(link, zone))
	putTargets(values, wire.TargetsOf(link.Targets))
	return values
}

// editLink sends only what was typed over. So it undoes nobody else's change, and
// keeps what a form cannot hold and the API can: a comma in a tag, or part of a second.
func (s *server) editLink(ctx context.Context, r *request, change commands.Change) (reply, error) {
	expiry, expiryErr := r.editedTime("expiresAt")
	behaviour, behaviourErr := r.behaviour()
	password, passwordErr := r.form.passwordChange()
	if err := errors.Join(expiryErr, behaviourErr, passwordErr); err != nil {
		return nil, err
	}
	destination, remark := r.form.destination("url")
	input := wire.LinkChanges{
		URL:          ifChanged(r.form, "url", destination),
		Title:        ifChanged(r.form, "title", r.form.get("title")),
		Tags:         ifChanged(r.form, "tags", r.form.split("tags", ",")),
		ExternalID:   ifChanged(r.form, "externalId", r.form.get("externalId")),
		ExpiresAt:    ifChanged(r.form, "expiresAt", expiry),
		StartsAt:     ifChanged(r.form, "startsAt", behaviour.StartsAt),
		MaxVisits:    ifChanged(r.form, "maxVisits", behaviour.MaxVisits),
		FallbackURL:  ifChanged(r.form, "fallbackUrl", behaviour.FallbackURL),
		Targets:      ifChanged(r.form, targetsField, behaviour.Targets),
		ForwardQuery: ifChanged(r.form, "forwardQuery", behaviour.ForwardQuery),
		Password:     password,
	}
	_, err := s.Commands.Edit(ctx, r.caller, change, input)
	if input.IsEmpty() {
		return done(linkPath(change.Code), "There was nothing to change."), err
	}
	return done(linkPath(change.Code), "Your changes are saved."+remark), err
}
