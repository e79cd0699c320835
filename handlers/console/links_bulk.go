package console

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

// bulkForm changes the ticked links of a list.
const bulkForm formName = "bulk"

var errNoneTicked = &domain.Refusal{
	Kind:    domain.Invalid,
	Cause:   "required",
	Message: fmt.Sprintf("tick the links to change, up to %d", maxBatch),
}

// allowTicking marks the rows that the caller can change, and gives their links as subjects of the page.
func allowTicking(caller domain.Caller, rows []linkRow) []subject {
	var subjects []subject
	for i, row := range rows {
		if caller.MayManage(row.Link) == nil && !row.Purged {
			rows[i].CanTick = true
			subjects = append(subjects, linkSubject(row.Link))
		}
	}
	return subjects
}

// editTickedLinks changes one link at a time, since checking each against what was shown writes to the form.
func (s *server) editTickedLinks(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayCreate(); err != nil {
		return nil, err
	}
	codes := r.form.list("link")
	if len(codes) == 0 || len(codes) > maxBatch {
		return nil, errNoneTicked
	}
	input, err := r.bulkEdit()
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, code := range codes {
		input.Codes = []string{code}
		results, err := s.Commands.EditMany(ctx, r.caller, input)
		if err != nil {
			return nil, err // A field of the form is wrong, and so it is for every link.
		}
		err = results[0].Err
		if err == nil {
			continue
		}
		failure := problem.From(err)
		if failure.IsFault() {
			return nil, err // This is no refusal: the link may have been changed.
		}
		name := s.linkName(domain.Code(code))
		failures = append(failures, conflict("not changed: %.100s, since %s", name, failure.Detail))
	}
	summary := count(len(codes)-len(failures), "link") + " updated"
	if len(failures) > 0 {
		return nil, errors.Join(append(failures, conflict("%s", summary))...)
	}
	return done(r.pathAndQuery(), summary+"."), nil
}

// bulkEdit reads all of the form but its ticks.
func (r *request) bulkEdit() (wire.EditLinks, error) {
	input := wire.EditLinks{
		AddTags:    r.form.split("addTags", ","),
		RemoveTags: r.form.split("removeTags", ","),
		Reason:     r.form.get("reason"),
	}
	switch r.form.get("switch") {
	case "on":
		input.Disabled = new(false)
	case "off":
		input.Disabled = new(true)
	}
	expiry, err := r.time("expiresAt")
	switch clears := r.form.isTicked("noExpiry"); {
	case clears && !expiry.IsZero():
		return input, domain.InvalidValue("expiresAt", "cannot be set and removed at once")
	case clears:
		input.ExpiresAt = wire.Set(time.Time{})
	case !expiry.IsZero():
		input.ExpiresAt = wire.Set(expiry)
	}
	return input, err
}
